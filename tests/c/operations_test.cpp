// That every option reaches its operation. tests/kernels checks the arithmetic.
#include <complex>

#include "tests/c/support.hpp"
#include "troika/fft.hpp"
#include "troika/matmul.hpp"

namespace troika::test {
namespace {

using Complexes = std::vector<std::complex<float>>;

class COperations : public CDeviceTest {
 protected:
  template <typename T>
  void expect_filled_with(troika_type type, T value) {
    troika_array* target = upload(std::vector<T>(2), {2});
    TROIKA_EXPECT_OK(troika_fill(c_queue, type, &value, target));
    EXPECT_EQ(download<T>(target), std::vector<T>(2, value));
  }
};
TROIKA_ON_EVERY_DEVICE(COperations);

TEST_P(COperations, CopyConverts) {
  troika_array* target = upload<std::uint8_t>({9, 9, 9}, {3});
  TROIKA_EXPECT_OK(troika_copy(c_queue, upload({-1, 2.6F, 300}, {3}), target));
  EXPECT_EQ(download<std::uint8_t>(target), (std::vector<std::uint8_t>{0, 3, 255}));
}

TEST_P(COperations, FillTakesItsValueExactly) {
  expect_filled_with<std::uint8_t>(TROIKA_TYPE_U8, 200);
  expect_filled_with<std::int8_t>(TROIKA_TYPE_I8, -100);
  expect_filled_with<std::uint16_t>(TROIKA_TYPE_U16, 60001);
  expect_filled_with<std::int16_t>(TROIKA_TYPE_I16, -30001);
  expect_filled_with<std::uint32_t>(TROIKA_TYPE_U32, UINT32_MAX - 1);
  expect_filled_with<std::int32_t>(TROIKA_TYPE_I32, INT32_MIN + 1);
  expect_filled_with<std::uint64_t>(TROIKA_TYPE_U64, UINT64_MAX - 1);
  expect_filled_with<std::int64_t>(TROIKA_TYPE_I64, INT64_MIN + 1);
  expect_filled_with(TROIKA_TYPE_F32, 0.1F);
  expect_filled_with(TROIKA_TYPE_F64, 0.1);
  expect_filled_with(TROIKA_TYPE_C32, std::complex{0.1F, -2.0F});
  expect_filled_with(TROIKA_TYPE_C64, std::complex{0.1, -2.0});

  troika_array* target = upload({0}, {1});
  const int value = 5;
  TROIKA_EXPECT_OK(troika_fill(c_queue, TROIKA_TYPE_I32, &value, target));
  EXPECT_EQ(download(target), Floats{5});
  EXPECT_TRUE(
      returned(troika_fill(c_queue, TROIKA_TYPE_F16, &value, target), TROIKA_ERROR_UNSUPPORTED, "as f32"));
}

TEST_P(COperations, Matmul) {
  troika_array* a = upload({1, 2, 3, 4, 5, 6}, {2, 3});
  troika_array* b = upload({1, 10, 100}, {3});
  troika_array* c = upload({-1, -1}, {2});
  TROIKA_EXPECT_OK(troika_matmul(c_queue, a, b, c, nullptr));
  EXPECT_EQ(download(c), (Floats{321, 654}));
  troika_matmul_options options = defaults(troika_matmul_options_init);
  options.alpha = 3;
  options.beta = -1;
  TROIKA_EXPECT_OK(troika_matmul(c_queue, a, b, c, &options));
  EXPECT_EQ(download(c), (Floats{642, 1308}));
  EXPECT_TRUE(refused(troika_matmul(c_queue, a, a, c, nullptr), "(2, 3)"));
}

TEST_P(COperations, MatmulTakesPrecisionsAndVariants) {
  troika_array* a = upload({1, 2, 3, 4}, {2, 2});
  troika_matmul_options options = defaults(troika_matmul_options_init);
  for (const Precision permitted : {Precision::full, Precision::tf32, Precision::split}) {
    options.precision = static_cast<troika_precision>(permitted);
    troika_precision precision = -1;
    TROIKA_EXPECT_OK(troika_matmul_precision(c_device, options.precision, &precision));
    EXPECT_EQ(static_cast<Precision>(precision), matmul_precision(device(), permitted));

    const std::vector<std::string> names = matmul_variants(device(), Type::f32, permitted);
    troika_string_list* list = make(troika_string_list_release, troika_matmul_variants, c_device,
                                    TROIKA_TYPE_F32, options.precision);
    size_t count = 0;
    TROIKA_EXPECT_OK(troika_string_list_get_count(list, &count));
    ASSERT_EQ(count, names.size());
    EXPECT_TRUE(refused(troika_string_list_get_item(list, count, &options.variant), "`index`"));
    ASSERT_EQ(troika_string_list_get_item(list, count - 1, &options.variant), TROIKA_OK);
    EXPECT_EQ(options.variant, names.back());
    troika_array* c = upload(Floats(4), {2, 2});
    TROIKA_EXPECT_OK(troika_matmul(c_queue, a, a, c, &options));
    EXPECT_EQ(download(c), (Floats{7, 10, 15, 22}));
  }
  options.variant = "none such";
  EXPECT_TRUE(refused(troika_matmul(c_queue, a, a, a, &options), "'none such' for f32 at split precision"));
  options.precision = 3;
  EXPECT_TRUE(refused(troika_matmul(c_queue, a, a, a, &options), "`precision` is 3"));
}

TEST_P(COperations, MatmulTakesComplexFactors) {
  troika_array* c = upload(Complexes{100}, {1, 1});
  troika_matmul_options options = defaults(troika_matmul_options_init);
  options.alpha_imag = 2;
  options.beta_imag = -1;
  TROIKA_EXPECT_OK(
      troika_matmul(c_queue, upload(Complexes{2}, {1, 1}), upload(Complexes{3}, {1, 1}), c, &options));
  EXPECT_EQ(download<std::complex<float>>(c), (Complexes{{6, -88}}));
}

TEST_P(COperations, Reduce) {
  troika_array* input = upload({4, -2, 7}, {3});
  troika_array* output = upload({0}, {});
  TROIKA_EXPECT_OK(troika_reduce(c_queue, input, output, nullptr));
  EXPECT_EQ(download(output), Floats{9});
  troika_reduce_options options = defaults(troika_reduce_options_init);
  options.op = TROIKA_REDUCE_MIN;
  TROIKA_EXPECT_OK(troika_reduce(c_queue, input, output, &options));
  EXPECT_EQ(download(output), Floats{-2});
  options.op = 99;
  EXPECT_TRUE(refused(troika_reduce(c_queue, input, output, &options), "`op` is 99"));
}

TEST_P(COperations, ReduceTakesAnAxisAndDdof) {
  troika_array* input = upload({1, 3, 5, 11}, {2, 2});
  troika_array* output = upload({0, 0}, {2});
  troika_reduce_options options = defaults(troika_reduce_options_init);
  options.op = TROIKA_REDUCE_VARIANCE;
  options.axis = 0;
  TROIKA_EXPECT_OK(troika_reduce(c_queue, input, output, &options));
  EXPECT_EQ(download(output), (Floats{4, 16}));
  options.axis = -1;
  options.ddof = 1;
  TROIKA_EXPECT_OK(troika_reduce(c_queue, input, output, &options));
  EXPECT_EQ(download(output), (Floats{2, 18}));
  options.axis = 2;
  EXPECT_TRUE(refused(troika_reduce(c_queue, input, output, &options), "axis 2"));
}

TEST_P(COperations, Dot) {
  troika_array* a = upload(Complexes{{0, 1}, 2}, {2, 1});
  troika_array* b = upload(Complexes{3, 4}, {2, 1});
  troika_array* whole = upload(Complexes(1), {});
  TROIKA_EXPECT_OK(troika_dot(c_queue, a, b, whole, nullptr));
  EXPECT_EQ(download<std::complex<float>>(whole), (Complexes{{8, 3}}));
  troika_array* rows = upload(Complexes(2), {2});
  troika_dot_options options = defaults(troika_dot_options_init);
  EXPECT_EQ(options.axis, TROIKA_ALL_AXES);
  options.axis = 1;
  options.conjugate = 1;
  TROIKA_EXPECT_OK(troika_dot(c_queue, a, b, rows, &options));
  EXPECT_EQ(download<std::complex<float>>(rows), (Complexes{{0, -3}, 8}));
}

TEST(CReductions, HaveNames) {
  const char* name = nullptr;
  troika_reduce_op op = -1;
  TROIKA_EXPECT_OK(troika_reduce_op_get_name(TROIKA_REDUCE_NORM, &name));
  EXPECT_STREQ(name, "norm");
  TROIKA_EXPECT_OK(troika_reduce_op_parse("argmin", &op));
  EXPECT_EQ(op, TROIKA_REDUCE_ARGMIN);
  EXPECT_TRUE(refused(troika_reduce_op_parse("median", &op), "variance"));
}

TEST(CReductions, TellTheirResultsShapeAndType) {
  const int64_t shape[] = {2, 3, 4};
  int rank = -1;
  std::vector<int64_t> result(2);
  TROIKA_EXPECT_OK(troika_reduce_shape(3, shape, -2, &rank, result.data()));
  EXPECT_EQ(rank, 2);
  EXPECT_EQ(result, (std::vector<int64_t>{2, 4}));
  TROIKA_EXPECT_OK(troika_reduce_shape(3, shape, TROIKA_ALL_AXES, &rank, nullptr));
  EXPECT_EQ(rank, 0);
  EXPECT_TRUE(refused(troika_reduce_shape(3, shape, 0, &rank, nullptr), "`result` is null"));

  troika_type type = -1;
  TROIKA_EXPECT_OK(troika_reduce_type(TROIKA_TYPE_U8, TROIKA_REDUCE_MEAN, &type));
  EXPECT_EQ(type, TROIKA_TYPE_F64);
  TROIKA_EXPECT_OK(troika_dot_type(TROIKA_TYPE_U8, &type));
  EXPECT_EQ(type, TROIKA_TYPE_U64);
  EXPECT_TRUE(returned(troika_reduce_type(TROIKA_TYPE_C32, TROIKA_REDUCE_MAX, &type),
                       TROIKA_ERROR_UNSUPPORTED, "real input"));
}

TEST_P(COperations, Fft) {
  troika_array* input = upload(Complexes{1, 2, 4, 8}, {2, 2});
  troika_array* output = upload(Complexes(4), {2, 2});
  TROIKA_EXPECT_OK(troika_fft(c_queue, input, output, nullptr));
  EXPECT_EQ(download<std::complex<float>>(output), (Complexes{3, -1, 12, -4}));
  troika_fft_options options = defaults(troika_fft_options_init);
  options.inverse = 1;
  options.axis_count = 1;
  options.axes[0] = -2;
  TROIKA_EXPECT_OK(troika_fft(c_queue, input, output, &options));
  EXPECT_EQ(download<std::complex<float>>(output), (Complexes{2.5, 5, -1.5, -3}));
  options.norm = TROIKA_FFT_NORM_FORWARD;
  TROIKA_EXPECT_OK(troika_fft(c_queue, input, output, &options));
  EXPECT_EQ(download<std::complex<float>>(output), (Complexes{5, 10, -3, -6}));
  options.norm = 3;
  EXPECT_TRUE(refused(troika_fft(c_queue, input, output, &options), "`norm` is 3"));
  options.struct_size = offsetof(troika_fft_options, norm);
  TROIKA_EXPECT_OK(troika_fft(c_queue, input, output, &options));
  EXPECT_EQ(download<std::complex<float>>(output), (Complexes{2.5, 5, -1.5, -3}));
  options.axis_count = 9;
  EXPECT_TRUE(refused(troika_fft(c_queue, input, output, &options), "`axes` has 9 axes"));
}

TEST_P(COperations, FftPlansDescribeThemselvesAndRun) {
  const std::vector<int64_t> shape{4, 1};
  troika_fft_options options = defaults(troika_fft_options_init);
  options.axis_count = 1;
  options.norm = TROIKA_FFT_NORM_ORTHO;
  troika_fft_plan* plan = make(troika_fft_plan_release, troika_fft_plan_create, c_device, TROIKA_TYPE_F32, 2,
                               shape.data(), &options);
  const troika_fft_plan_info info = info_of(troika_fft_plan_get_info, plan);
  EXPECT_EQ(info.input_type, TROIKA_TYPE_F32);
  EXPECT_EQ(info.output_type, TROIKA_TYPE_C32);
  EXPECT_EQ(std::vector(info.input_shape, info.input_shape + info.rank), shape);
  EXPECT_EQ(std::vector(info.output_shape, info.output_shape + info.rank), (std::vector<int64_t>{3, 1}));
  troika_device* owner = make(troika_device_release, troika_fft_plan_get_device, plan);
  EXPECT_EQ(info_of(troika_device_get_info, owner).id, device().info().id);

  troika_array* signal = upload({1, 2, 4, 8}, shape);
  troika_array* spectrum = upload(Complexes(3), {3, 1});
  TROIKA_EXPECT_OK(troika_fft_with_plan(c_queue, signal, spectrum, plan));
  EXPECT_EQ(download<std::complex<float>>(spectrum), (Complexes{7.5, {-1.5, 3}, -2.5}));
  EXPECT_TRUE(refused(troika_fft_with_plan(c_queue, upload({1, 2}, {2, 1}), spectrum, plan), "(2, 1)"));
  EXPECT_TRUE(refused(troika_fft_plan_create(c_device, 14, 2, shape.data(), nullptr, &plan), "`type` is 14"));
}

TEST_P(COperations, SpectralFilter) {
  troika_array* input = upload(Complexes{1, 2, 4, 8}, {2, 2});
  troika_array* output = upload(Complexes(4), {2, 2});
  // This response shifts by one place.
  TROIKA_EXPECT_OK(troika_spectral_filter(c_queue, input, upload({1, -1}, {2}), output, nullptr));
  EXPECT_EQ(download<std::complex<float>>(output), (Complexes{2, 1, 8, 4}));
  troika_spectral_filter_options options = defaults(troika_spectral_filter_options_init);
  options.axis_count = 1;
  troika_array* column = upload({1, -1}, {2, 1});
  TROIKA_EXPECT_OK(troika_spectral_filter(c_queue, input, column, output, &options));
  EXPECT_EQ(download<std::complex<float>>(output), (Complexes{4, 8, 1, 2}));
  options.axis_count = -1;
  EXPECT_TRUE(refused(troika_spectral_filter(c_queue, input, column, output, &options), "-1 axes"));
}

class CFftPlans : public CDeviceTest {};
TROIKA_ON_BACKEND(CFftPlans, Backend::cpu);

TEST_P(CFftPlans, TellTheirCosts) {
  const int64_t length = 100003;
  const troika_fft_plan_info info = info_of(
      troika_fft_plan_get_info,
      make(troika_fft_plan_release, troika_fft_plan_create, c_device, TROIKA_TYPE_C32, 1, &length, nullptr));
  const FftPlan twin{device(), Type::c32, {length}};
  EXPECT_EQ(info.passes, twin.passes());
  EXPECT_EQ(info.workspace_bytes, twin.workspace_bytes());
}

TEST_P(COperations, Convolve) {
  const double weights[] = {1, 10, 100};
  troika_filter* filter = make(troika_filter_release, troika_filter_create, 1, 3, weights);
  troika_array* image = upload({1, 2, 3}, {1, 3});
  troika_array* output = upload({0, 0, 0}, {1, 3});
  TROIKA_EXPECT_OK(troika_convolve(c_queue, image, filter, output, nullptr));
  EXPECT_EQ(download(output), (Floats{112, 123, 233}));
  troika_convolve_options options = defaults(troika_convolve_options_init);
  options.border = TROIKA_BORDER_CONSTANT;
  options.border_value = 9;
  options.correlate = 1;
  TROIKA_EXPECT_OK(troika_convolve(c_queue, image, filter, output, &options));
  EXPECT_EQ(download(output), (Floats{219, 321, 932}));
  options.border_value = 5;
  options.method = TROIKA_CONVOLVE_FFT;
  TROIKA_EXPECT_OK(troika_convolve(c_queue, image, filter, output, &options));
  EXPECT_NEAR(download(output)[2], 532, 1e-3);
  options.method = 3;
  EXPECT_TRUE(refused(troika_convolve(c_queue, image, filter, output, &options), "`method` is 3"));
  options.border = -1;
  EXPECT_TRUE(refused(troika_convolve(c_queue, image, filter, output, &options), "`border` is -1"));
}

TEST_P(COperations, ConvolveTakesABatchOfBytesAndASeparableFilter) {
  using Bytes = std::vector<std::uint8_t>;
  const double column[] = {2};
  const double row[] = {1, 0, 10};
  troika_filter* filter = make(troika_filter_release, troika_filter_separable, 1, column, 3, row);
  troika_array* output = upload(Bytes(4), {2, 1, 2, 1});
  TROIKA_EXPECT_OK(
      troika_convolve(c_queue, upload(Bytes{1, 2, 3, 100}, {2, 1, 2, 1}), filter, output, nullptr));
  EXPECT_EQ(download<std::uint8_t>(output), (Bytes{24, 24, 255, 255}));
}

class CFilters : public CDeviceTest {
 protected:
  template <typename... Args>
  troika_filter_info described(Args... arguments) {
    return info_of(troika_filter_get_info, make(troika_filter_release, arguments...));
  }
};
TROIKA_ON_BACKEND(CFilters, Backend::cpu);

TEST_P(CFilters, AreThoseNamed) {
  EXPECT_EQ(described(troika_filter_gaussian, 1.0).rows, 9);
  EXPECT_EQ(described(troika_filter_box, 2).weights[3], 0.25);
  EXPECT_EQ(described(troika_filter_sobel_x).weights[3], 2);
  EXPECT_EQ(described(troika_filter_sobel_y).weights[1], 2);
  EXPECT_EQ(described(troika_filter_sharpen).weights[4], 5);
  EXPECT_EQ(described(troika_filter_laplacian).weights[4], -4);
  EXPECT_EQ(described(troika_filter_laplacian).is_separable, 0);
  const double weights[] = {1, 2};
  const troika_filter_info product = described(troika_filter_separable, 2, weights, 1, weights + 1);
  EXPECT_EQ(product.rows, 2);
  EXPECT_EQ(product.weights[1], 4);
  EXPECT_EQ(product.is_separable, 1);
  EXPECT_EQ(described(troika_filter_create, 1, 2, weights).columns, 2);

  troika_filter* filter = nullptr;
  EXPECT_TRUE(refused(troika_filter_create(1, 2, nullptr, &filter), "`weights` is null"));
  EXPECT_TRUE(refused(troika_filter_create(-1, 2, weights, &filter), "-1"));
  EXPECT_TRUE(refused(troika_filter_separable(2, weights, 2, nullptr, &filter), "`row_weights` is null"));
}

}  // namespace
}  // namespace troika::test
