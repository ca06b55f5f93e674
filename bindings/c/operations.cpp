#include "bindings/c/handles.hpp"
#include "bindings/c/model.hpp"
#include "troika/convolve.hpp"
#include "troika/matmul.hpp"
#include "troika/reduce.hpp"

using namespace troika;
using namespace troika::c;

struct troika_filter {  // NOLINT(readability-identifier-naming)
  Filter value;
};

namespace {

// The defaults of the operations that are not listed here are all zeros.
constexpr troika_matmul_options default_matmul{.struct_size = 0,
                                               .alpha = 1,
                                               .beta = 0,
                                               .alpha_imag = 0,
                                               .beta_imag = 0,
                                               .precision = TROIKA_PRECISION_FULL,
                                               .variant = nullptr,
                                               .reproducible = 0};

constexpr troika_reduce_options default_reduce{
    .struct_size = 0, .op = TROIKA_REDUCE_SUM, .axis = TROIKA_ALL_AXES, .ddof = 0, .reproducible = 0};
constexpr troika_dot_options default_dot{
    .struct_size = 0, .axis = TROIKA_ALL_AXES, .conjugate = 0, .reproducible = 0};

ReduceOp op_of(troika_reduce_op op) { return enumerator(op, ReduceOp::norm, "op"); }

std::vector<double> weights_at(const double* first, std::int64_t count, const char* name) {
  const std::span given = items(first, count, name);
  return {given.begin(), given.end()};
}

Precision precision_of(troika_precision precision, const char* name) {
  return enumerator(precision, Precision::split, name);
}

MatmulOptions read_options(const troika_matmul_options* options) {
  const troika_matmul_options given = read_struct(options, default_matmul, "options");
  return {.alpha = std::complex{given.alpha, given.alpha_imag},
          .beta = std::complex{given.beta, given.beta_imag},
          .precision = precision_of(given.precision, "precision"),
          .variant = given.variant != nullptr ? given.variant : "",
          .reproducible = given.reproducible != 0};
}

ReduceOptions read_options(const troika_reduce_options* options) {
  const troika_reduce_options given = read_struct(options, default_reduce, "options");
  return {.op = op_of(given.op),
          .axis = axis_of(given.axis),
          .ddof = given.ddof,
          .reproducible = given.reproducible != 0};
}

DotOptions read_options(const troika_dot_options* options) {
  const troika_dot_options given = read_struct(options, default_dot, "options");
  return {.axis = axis_of(given.axis),
          .conjugate = given.conjugate != 0,
          .reproducible = given.reproducible != 0};
}

ConvolveOptions read_options(const troika_convolve_options* options) {
  const troika_convolve_options given = read_struct(options, {}, "options");
  return {.border = enumerator(given.border, Border::wrap, "border"),
          .border_value = given.border_value,
          .correlate = given.correlate != 0,
          .method = enumerator(given.method, ConvolveMethod::fft, "method"),
          .reproducible = given.reproducible != 0};
}

}  // namespace

troika_status troika_precision_get_name(troika_precision precision, const char** name) {
  return answer(name, [&] { return name_of(precision_of(precision, "precision")).data(); });
}

troika_status troika_precision_parse(const char* name, troika_precision* precision) {
  return answer(precision,
                [&] { return static_cast<troika_precision>(parse_precision(need(name, "name"))); });
}

troika_status troika_matmul_options_init(troika_matmul_options* options, size_t struct_size) {
  return guard([&] { write_struct(options, struct_size, default_matmul, "options"); });
}

troika_status troika_matmul(const troika_queue* queue, const troika_array* a, const troika_array* b,
                            const troika_array* c, const troika_matmul_options* options) {
  return guard(
      [&] { matmul(get(queue, "queue"), get(a, "a"), get(b, "b"), get(c, "c"), read_options(options)); });
}

troika_status troika_group_matmul(const troika_group* group, const troika_array* a, const troika_array* b,
                                  const troika_array* c, const troika_matmul_options* options) {
  return guard(
      [&] { matmul(get(group, "group"), get(a, "a"), get(b, "b"), get(c, "c"), read_options(options)); });
}

troika_status troika_matmul_precision(const troika_device* device, troika_precision permitted,
                                      troika_precision* precision) {
  return answer(precision, [&] {
    return static_cast<troika_precision>(
        matmul_precision(get(device, "device"), precision_of(permitted, "permitted")));
  });
}

troika_status troika_matmul_variants(const troika_device* device, troika_type type,
                                     troika_precision permitted, troika_string_list** variants) {
  return create(variants, [&] {
    return matmul_variants(get(device, "device"), element_type(type), precision_of(permitted, "permitted"));
  });
}

troika_status troika_reduce_op_get_name(troika_reduce_op op, const char** name) {
  return answer(name, [&] { return name_of(op_of(op)).data(); });
}

troika_status troika_reduce_op_parse(const char* name, troika_reduce_op* op) {
  return answer(op, [&] { return static_cast<troika_reduce_op>(parse_reduce_op(need(name, "name"))); });
}

troika_status troika_reduce_options_init(troika_reduce_options* options, size_t struct_size) {
  return guard([&] { write_struct(options, struct_size, default_reduce, "options"); });
}

troika_status troika_reduce(const troika_queue* queue, const troika_array* input, const troika_array* output,
                            const troika_reduce_options* options) {
  return guard([&] {
    reduce(get(queue, "queue"), get(input, "input"), get(output, "output"), read_options(options));
  });
}

troika_status troika_group_reduce(const troika_group* group, const troika_array* input,
                                  const troika_array* output, const troika_reduce_options* options) {
  return guard([&] {
    reduce(get(group, "group"), get(input, "input"), get(output, "output"), read_options(options));
  });
}

troika_status troika_reduce_shape(int rank, const int64_t* shape, int axis, int* result_rank,
                                  int64_t* result) {
  return answer(result_rank, [&] {
    const Shape reduced = reduce_shape(Shape{per_axis(shape, rank, "shape")}, axis_of(axis));
    std::ranges::copy(reduced, items(result, reduced.rank(), "result").begin());
    return reduced.rank();
  });
}

troika_status troika_reduce_type(troika_type input, troika_reduce_op op, troika_type* result) {
  return answer(result,
                [&] { return static_cast<troika_type>(reduce_type(element_type(input), op_of(op))); });
}

troika_status troika_dot_options_init(troika_dot_options* options, size_t struct_size) {
  return guard([&] { write_struct(options, struct_size, default_dot, "options"); });
}

troika_status troika_dot(const troika_queue* queue, const troika_array* a, const troika_array* b,
                         const troika_array* output, const troika_dot_options* options) {
  return guard([&] {
    dot(get(queue, "queue"), get(a, "a"), get(b, "b"), get(output, "output"), read_options(options));
  });
}

troika_status troika_group_dot(const troika_group* group, const troika_array* a, const troika_array* b,
                               const troika_array* output, const troika_dot_options* options) {
  return guard([&] {
    dot(get(group, "group"), get(a, "a"), get(b, "b"), get(output, "output"), read_options(options));
  });
}

troika_status troika_dot_type(troika_type input, troika_type* result) {
  return answer(result, [&] { return static_cast<troika_type>(dot_type(element_type(input))); });
}

troika_status troika_filter_create(int64_t rows, int64_t columns, const double* weights,
                                   troika_filter** filter) {
  return create(filter, [&] {
    const Shape shape{rows, columns};
    return Filter{weights_at(weights, shape.size(), "weights"), shape};
  });
}

troika_status troika_filter_separable(int64_t rows, const double* column_weights, int64_t columns,
                                      const double* row_weights, troika_filter** filter) {
  return create(filter, [&] {
    const Shape shape{rows, columns};
    return Filter::separable(weights_at(column_weights, shape[0], "column_weights"),
                             weights_at(row_weights, shape[1], "row_weights"));
  });
}

troika_status troika_filter_gaussian(double sigma, troika_filter** filter) {
  return create(filter, [&] { return Filter::gaussian(sigma); });
}

troika_status troika_filter_box(int64_t side, troika_filter** filter) {
  return create(filter, [&] { return Filter::box(side); });
}

troika_status troika_filter_sobel_x(troika_filter** filter) { return create(filter, Filter::sobel_x); }

troika_status troika_filter_sobel_y(troika_filter** filter) { return create(filter, Filter::sobel_y); }

troika_status troika_filter_laplacian(troika_filter** filter) { return create(filter, Filter::laplacian); }

troika_status troika_filter_sharpen(troika_filter** filter) { return create(filter, Filter::sharpen); }

troika_status troika_filter_get_info(const troika_filter* filter, troika_filter_info* info) {
  return guard([&] {
    const Filter& given = get(filter, "filter");
    write_struct(
        info, {0, given.shape()[0], given.shape()[1], given.weights().data(), given.is_separable() ? 1 : 0},
        "info");
  });
}

void troika_filter_release(troika_filter* filter) { delete filter; }

troika_status troika_convolve_options_init(troika_convolve_options* options, size_t struct_size) {
  return guard([&] { write_struct(options, struct_size, {}, "options"); });
}

troika_status troika_convolve(const troika_queue* queue, const troika_array* image,
                              const troika_filter* filter, const troika_array* output,
                              const troika_convolve_options* options) {
  return guard([&] {
    convolve(get(queue, "queue"), get(image, "image"), get(filter, "filter"), get(output, "output"),
             read_options(options));
  });
}

troika_status troika_group_convolve(const troika_group* group, const troika_array* image,
                                    const troika_filter* filter, const troika_array* output,
                                    const troika_convolve_options* options) {
  return guard([&] {
    convolve(get(group, "group"), get(image, "image"), get(filter, "filter"), get(output, "output"),
             read_options(options));
  });
}

troika_status troika_matmul_work(troika_type type, int a_rank, const int64_t* a_shape, int b_rank,
                                 const int64_t* b_shape, troika_precision precision, troika_work* work) {
  return guard([&] {
    describe(matmul_work(element_type(type), Shape{per_axis(a_shape, a_rank, "a_shape")},
                         Shape{per_axis(b_shape, b_rank, "b_shape")}, precision_of(precision, "precision")),
             work);
  });
}

troika_status troika_reduce_work(troika_reduce_op op, troika_type type, int rank, const int64_t* shape,
                                 int axis, troika_work* work) {
  return guard([&] {
    describe(reduce_work(op_of(op), element_type(type), Shape{per_axis(shape, rank, "shape")}, axis_of(axis)),
             work);
  });
}

troika_status troika_dot_work(troika_type type, int rank, const int64_t* shape, int axis, troika_work* work) {
  return guard([&] {
    describe(dot_work(element_type(type), Shape{per_axis(shape, rank, "shape")}, axis_of(axis)), work);
  });
}

troika_status troika_convolve_work(troika_type type, int rank, const int64_t* shape,
                                   const troika_filter* filter, troika_work* work) {
  return guard([&] {
    describe(convolve_work(element_type(type), Shape{per_axis(shape, rank, "shape")}, get(filter, "filter")),
             work);
  });
}
