// That every argument reaches elementwise, histogram, take and textures. tests/kernels checks the values.
#include <complex>

#include "tests/c/support.hpp"

namespace troika::test {
namespace {

using Longs = std::vector<std::int64_t>;

class CElements : public CDeviceTest {};
TROIKA_ON_BACKEND(CElements, Backend::cpu);

TEST_P(CElements, Elementwise) {
  troika_array* x = upload({1, 2}, {2});
  const int three = 3;
  const troika_operand inputs[]{{x, 0, nullptr}, {nullptr, TROIKA_TYPE_I32, &three}, {x, 0, nullptr}, {}};
  TROIKA_EXPECT_OK(troika_elementwise(c_queue, TROIKA_ELEMENTWISE_FMA, 3, inputs, x));
  EXPECT_EQ(download(x), (Floats{4, 8}));
  EXPECT_TRUE(refused(troika_elementwise(c_queue, TROIKA_ELEMENTWISE_ADD, 3, inputs, x),
                      "`input_count` is 3, but add takes 2"));
  EXPECT_TRUE(refused(troika_elementwise(c_queue, TROIKA_ELEMENTWISE_EXP, 1, inputs + 3, x), "both null"));

  troika_elementwise_op op = 0;
  const char* name = nullptr;
  size_t count = 0;
  TROIKA_EXPECT_OK(troika_elementwise_op_parse("where", &op));
  TROIKA_EXPECT_OK(troika_elementwise_op_get_input_count(op, &count));
  TROIKA_EXPECT_OK(troika_elementwise_op_get_name(TROIKA_ELEMENTWISE_UNIT_PHASE, &name));
  EXPECT_EQ(op, TROIKA_ELEMENTWISE_WHERE);
  EXPECT_EQ(count, 3);
  EXPECT_STREQ(name, "unit_phase");

  int rank = 0;
  Longs shape(2);
  TROIKA_EXPECT_OK(troika_broadcast_shape(2, Longs{4, 1}.data(), 1, Longs{3}.data(), &rank, shape.data()));
  EXPECT_EQ(rank, 2);
  EXPECT_EQ(shape, (Longs{4, 3}));
}

TEST_P(CElements, ComplexParts) {
  troika_array* z = upload(std::vector<std::complex<float>>{{1, 2}}, {1});
  EXPECT_EQ(download(make(troika_array_release, troika_array_real, z)), Floats{1});
  EXPECT_EQ(download(make(troika_array_release, troika_array_imag, z)), Floats{2});
}

TEST_P(CElements, Histogram) {
  troika_array* x = upload({1, 2, 2, 5}, {4});
  troika_array* counts = upload(Longs(2), {2});
  troika_array* edges = upload(Floats(3), {3});
  TROIKA_EXPECT_OK(troika_histogram(c_queue, x, counts, nullptr));
  EXPECT_EQ(download<std::int64_t>(counts), (Longs{3, 1}));
  troika_histogram_options options = defaults(troika_histogram_options_init);
  options.has_range = 1;
  options.low = -1;
  options.high = 5;
  TROIKA_EXPECT_OK(troika_histogram_edges(c_queue, x, edges, &options));
  EXPECT_EQ(download(edges), (Floats{-1, 2, 5}));
  TROIKA_EXPECT_OK(troika_histogram_with_edges(c_queue, x, edges, counts));
  EXPECT_EQ(download<std::int64_t>(counts), (Longs{1, 3}));
}

TEST_P(CElements, Take) {
  troika_array* x = upload({1, 2, 3, 4}, {2, 2});
  troika_array* index = upload(Longs{3}, {});
  troika_array* one = upload({0}, {});
  troika_array* two = upload(Floats(2), {2});
  TROIKA_EXPECT_OK(troika_take(c_queue, x, index, one, nullptr));
  EXPECT_EQ(download(one), Floats{4});
  troika_take_options options = defaults(troika_take_options_init);
  const double nine = 9;
  options.axis = 1;
  options.fill_value = &nine;
  TROIKA_EXPECT_OK(troika_take(c_queue, x, index, two, &options));
  EXPECT_EQ(download(two), (Floats{9, 9}));
  options.mode = TROIKA_TAKE_WRAP;
  TROIKA_EXPECT_OK(troika_take(c_queue, x, index, two, &options));
  EXPECT_EQ(download(two), (Floats{2, 4}));

  int rank = 0;
  Longs shape(2);
  TROIKA_EXPECT_OK(troika_take_shape(2, Longs{4, 5}.data(), 1, Longs{3}.data(), 0, &rank, shape.data()));
  EXPECT_EQ(shape, (Longs{3, 5}));
}

TEST_P(CElements, StateTheirWork) {
  const Longs shape{10, 4};
  troika_work work = defaults(troika_work_init);
  TROIKA_EXPECT_OK(troika_elementwise_work(TROIKA_ELEMENTWISE_LESS, TROIKA_TYPE_F32, 2, shape.data(), &work));
  EXPECT_EQ(work.bytes, 40 * (4 + 4 + 1));
  TROIKA_EXPECT_OK(troika_histogram_work(TROIKA_TYPE_U8, 2, shape.data(), 3, &work));
  EXPECT_EQ(work.bytes, 40 + 3 * 8);
  TROIKA_EXPECT_OK(troika_take_work(TROIKA_TYPE_F32, 2, shape.data(), 1, Longs{2}.data(), 0, &work));
  EXPECT_EQ(work.bytes, 2 * 8 + 2 * 2 * 4 * 4);
}

TEST_P(CElements, AKernelSamplesATexture) {
  troika_texture_options options = defaults(troika_texture_options_init);
  options.sampling = TROIKA_SAMPLING_LINEAR;
  options.addressing = TROIKA_ADDRESSING_WRAP;
  options.normalized_coordinates = options.layered = options.has_channels = 1;
  const Longs shape{1, 2, 3};
  troika_texture* texture = make(troika_texture_release, troika_texture_create, c_device, TROIKA_TYPE_F32, 3,
                                 shape.data(), &options);
  EXPECT_EQ(info_of(troika_texture_get_info, texture).bytes, 32);
  TROIKA_EXPECT_OK(troika_copy_to_texture(c_queue, upload({1, 2, 3, 3, 4, 5}, shape), texture));

  const troika_parameter parameters[]{{TROIKA_ARGUMENT_TEXTURE, 0}, {TROIKA_ARGUMENT_BUFFER, 0}};
  const troika_cpu_function look = [](const troika_block*, void* const* arguments, void*) {
    return troika_sample(static_cast<const troika_sampler*>(arguments[0]), 1, 0, 0,
                         static_cast<float*>(arguments[1]));
  };
  const troika_cpu_kernel kernel{"look", look, 2, parameters, nullptr};
  troika_program_source source = defaults(troika_program_source_init);
  source.cpu_kernel_count = 1;
  source.cpu_kernels = &kernel;
  troika_program* program = make(troika_program_release, troika_program_create, c_device, &source);
  troika_array* texel = upload(Floats(4), {4});
  const troika_argument arguments[]{{TROIKA_ARGUMENT_TEXTURE, texture, 0},
                                    {TROIKA_ARGUMENT_BUFFER, buffer_of(texel), 0}};
  TROIKA_EXPECT_OK(
      troika_queue_launch(c_queue, make(troika_kernel_release, troika_program_get_kernel, program, "look"),
                          nullptr, 2, arguments));
  EXPECT_EQ(download(texel), (Floats{2, 3, 4, 0}));
}

}  // namespace
}  // namespace troika::test
