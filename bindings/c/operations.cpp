#include "bindings/c/handles.hpp"
#include "troika/convolve.hpp"
#include "troika/copy.hpp"
#include "troika/fft.hpp"
#include "troika/matmul.hpp"
#include "troika/reduce.hpp"

using namespace troika;
using namespace troika::c;

struct troika_filter {  // NOLINT(readability-identifier-naming)
  Filter value;
};

namespace {

// The other operations' defaults are all zeros.
constexpr troika_matmul_options default_matmul{.struct_size = 0,
                                               .alpha = 1,
                                               .beta = 0,
                                               .alpha_imag = 0,
                                               .beta_imag = 0,
                                               .precision = TROIKA_PRECISION_FULL,
                                               .variant = nullptr};

Precision precision_of(troika_precision precision, const char* name) {
  return enumerator(precision, Precision::split, name);
}

template <typename T>
Scalar load(const void* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

Scalar scalar_at(Type type, const void* value) {
  switch (type) {
    case Type::u8: return load<std::uint8_t>(value);
    case Type::i8: return load<std::int8_t>(value);
    case Type::u16: return load<std::uint16_t>(value);
    case Type::i16: return load<std::int16_t>(value);
    case Type::u32: return load<std::uint32_t>(value);
    case Type::i32: return load<std::int32_t>(value);
    case Type::u64: return load<std::uint64_t>(value);
    case Type::i64: return load<std::int64_t>(value);
    case Type::f32: return load<float>(value);
    case Type::f64: return load<double>(value);
    case Type::c32: return load<std::complex<float>>(value);
    case Type::c64: return load<std::complex<double>>(value);
    case Type::f16:
    case Type::bf16: break;
  }
  fail(ErrorCode::unsupported, "`value` cannot be {}; pass it as f32, whatever the target's type",
       name_of(type));
}

}  // namespace

troika_status troika_copy(const troika_queue* queue, const troika_array* source, const troika_array* target) {
  return guard([&] { copy(get(queue, "queue"), get(source, "source"), get(target, "target")); });
}

troika_status troika_fill(const troika_queue* queue, troika_type type, const void* value,
                          const troika_array* target) {
  return guard([&] {
    fill(get(queue, "queue"), scalar_at(element_type(type), need(value, "value")), get(target, "target"));
  });
}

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
  return guard([&] {
    const troika_matmul_options given = read_struct(options, default_matmul, "options");
    matmul(get(queue, "queue"), get(a, "a"), get(b, "b"), get(c, "c"),
           {.alpha = std::complex{given.alpha, given.alpha_imag},
            .beta = std::complex{given.beta, given.beta_imag},
            .precision = precision_of(given.precision, "precision"),
            .variant = given.variant != nullptr ? given.variant : ""});
  });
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

troika_status troika_reduce_options_init(troika_reduce_options* options, size_t struct_size) {
  return guard([&] { write_struct(options, struct_size, {}, "options"); });
}

troika_status troika_reduce(const troika_queue* queue, const troika_array* input, const troika_array* output,
                            const troika_reduce_options* options) {
  return guard([&] {
    const troika_reduce_options given = read_struct(options, {}, "options");
    reduce(get(queue, "queue"), get(input, "input"), get(output, "output"),
           {.op = enumerator(given.op, ReduceOp::max, "op")});
  });
}

troika_status troika_fft_options_init(troika_fft_options* options, size_t struct_size) {
  return guard([&] { write_struct(options, struct_size, {}, "options"); });
}

troika_status troika_fft(const troika_queue* queue, const troika_array* input, const troika_array* output,
                         const troika_fft_options* options) {
  return guard([&] {
    const troika_fft_options given = read_struct(options, {}, "options");
    const std::span axes = per_axis(given.axes, given.axis_count, "axes");
    fft(get(queue, "queue"), get(input, "input"), get(output, "output"),
        {.inverse = given.inverse != 0, .axes = {axes.begin(), axes.end()}});
  });
}

troika_status troika_filter_create(int64_t rows, int64_t columns, const double* weights,
                                   troika_filter** filter) {
  return create(filter, [&] {
    const Shape shape{rows, columns};
    const std::span given = items(weights, shape.size(), "weights");
    return Filter{{given.begin(), given.end()}, shape};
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

troika_status troika_filter_sharpen(troika_filter** filter) { return create(filter, Filter::sharpen); }

troika_status troika_filter_get_info(const troika_filter* filter, troika_filter_info* info) {
  return guard([&] {
    const Filter& given = get(filter, "filter");
    write_struct(info, {0, given.shape()[0], given.shape()[1], given.weights().data()}, "info");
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
    const troika_convolve_options given = read_struct(options, {}, "options");
    convolve(get(queue, "queue"), get(image, "image"), get(filter, "filter"), get(output, "output"),
             {.border = enumerator(given.border, Border::wrap, "border"),
              .border_value = given.border_value,
              .correlate = given.correlate != 0});
  });
}
