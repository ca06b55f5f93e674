#include "troika/matmul.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "kernels/common/checks.hpp"
#include "kernels/common/version.hpp"
#include "kernels/matmul/complex.hpp"
#include "kernels/matmul/problem.hpp"
#include "kernels/matmul/views.hpp"
#include "troika/float_modes.hpp"
#include "troika/trace.hpp"

namespace troika {
namespace kernels {
namespace {

void check_input_type(const Checks& check, Type type) {
  if (is_integer(type)) {
    check.refuse(
        fmt::format("{} is not supported; convert it to f16, bf16, f32, f64, c32 or c64 with troika::copy",
                    name_of(type)),
        ErrorCode::unsupported);
  }
  check.has_arithmetic(type);
}

void check_types(const Checks& check, Type a, Type b, Type c) {
  if (b != a) {
    check.refuse(
        fmt::format("a is {} but b is {}; convert one of them with troika::copy", name_of(a), name_of(b)));
  }
  const bool is_half = size_of(a) == 2;
  if (c != a && (!is_half || c != Type::f32)) {
    check.refuse(fmt::format("c is {}, but the product of {} matrices is {}{}", name_of(c), name_of(a),
                             name_of(a), is_half ? " or f32" : ""));
  }
}

void check_variant(const Checks& check, const Device& device, Type type, const MatmulOptions& options) {
  const std::vector<std::string> variants = matmul_variants(device, type, options.precision);
  if (std::ranges::find(variants, options.variant) == variants.end()) {
    check.refuse(fmt::format("{} has no variant '{}' for {} at {} precision; it has {}", device.info().id,
                             options.variant, name_of(type), name_of(options.precision),
                             fmt::join(variants, ", ")));
  }
}

void check_reproducible(const Checks& check, const Device& device, Type type, const std::string& variant) {
  if (size_of(type) == 2) {
    check.refuse(
        fmt::format("products of {} are not reproducible; convert the inputs to f32 with troika::copy",
                    name_of(type)),
        ErrorCode::unsupported);
  }
  check.can_reproduce();
  if (variant.empty()) return;
  const std::vector<std::string> variants =
      matmul_version(device.info()).variants(device.info(), real_type(type), Precision::full, true);
  if (std::ranges::find(variants, variant) == variants.end()) {
    check.refuse(
        fmt::format("variant '{}' adds in an order of its own, so it is not reproducible; use one of {}",
                    variant, fmt::join(variants, ", ")),
        ErrorCode::unsupported);
  }
}

Precision precision_for(const Device& device, Type type, Precision permitted) {
  const Precision precision = matmul_precision(device, permitted);
  return real_type(type) == Type::f32 ? precision : Precision::full;
}

}  // namespace

const MatmulVersion& matmul_version(const DeviceInfo& device) {
  return *version_for(device, &matmul_cuda, &matmul_opencl_gpu, &matmul_opencl_cpu, &matmul_cpu);
}

}  // namespace kernels

Shape matmul_shape(const Shape& a, const Shape& b) {
  const auto refusal = [&](std::string_view cause) {
    return Error{ErrorCode::invalid_argument, fmt::format("matmul: cannot multiply shapes {} and {}: {}",
                                                          to_string(a), to_string(b), cause)};
  };
  if (a.rank() == 0 || b.rank() == 0) throw refusal("a single value is not a matrix");
  if (const std::int64_t rows = b[b.rank() == 1 ? 0 : -2]; a[-1] != rows) {
    throw refusal(fmt::format("the first has {} columns but the second has {} rows", a[-1], rows));
  }

  std::array<std::int64_t, max_rank> extents{};
  std::size_t rank = 0;
  for (int axis = -std::max(a.rank(), b.rank()); axis < -2; ++axis) {
    const std::int64_t left = -axis <= a.rank() ? a[axis] : 1;
    const std::int64_t right = -axis <= b.rank() ? b[axis] : 1;
    if (left != right && left != 1 && right != 1) {
      throw refusal(fmt::format("batches of {} and {} do not broadcast", left, right));
    }
    extents[rank++] = left == 1 ? right : left;
  }
  if (a.rank() > 1) extents[rank++] = a[-2];
  if (b.rank() > 1) extents[rank++] = b[-1];
  return Shape{std::span{extents}.first(rank)};
}

Precision matmul_precision(const Device& device, Precision permitted) {
  if (permitted == Precision::full) return permitted;
  static_cast<void>(name_of(permitted));  // Refuses a value that is no enumerator.
  const auto has_precision = kernels::matmul_version(device.info()).has_precision;
  return has_precision != nullptr && has_precision(device.info(), permitted) ? permitted : Precision::full;
}

std::vector<std::string> matmul_variants(const Device& device, Type type, Precision permitted) {
  kernels::check_input_type({"matmul", device}, type);
  return kernels::matmul_version(device.info())
      .variants(device.info(), real_type(type), kernels::precision_for(device, type, permitted), false);
}

void matmul(const Queue& queue, const Array& a, const Array& b, const Array& c,
            const MatmulOptions& options) {
  const TraceRange range{queue, "matmul"};
  const DefaultFloatModes modes;
  const Device& device = queue.device();
  const Type type = a.type();
  const kernels::Checks check{"matmul", queue};
  check.on_device("a", a);
  check.on_device("b", b);
  check.on_device("c", c);
  kernels::check_input_type({"matmul", device}, type);
  kernels::check_types(check, type, b.type(), c.type());
  check.has_shape("c", c, matmul_shape(a.shape(), b.shape()));
  check.writable("c", c);
  if (!options.variant.empty()) kernels::check_variant(check, device, type, options);
  if (options.reproducible) kernels::check_reproducible(check, device, type, options.variant);
  const Precision permitted = kernels::precision_for(device, type, options.precision);
  const Precision precision = options.reproducible ? Precision::full : permitted;
  if (is_complex(type)) return kernels::multiply_complex(queue, a, b, c, options);

  const auto real = [&](std::string_view name, Scalar value) {
    return type == Type::f64 ? check.real_f64(name, value) : check.real_f32(name, value);
  };
  kernels::multiply_views(queue, a, b, c,
                          {real("alpha", options.alpha), real("beta", options.beta), precision,
                           options.variant, options.reproducible});
}

}  // namespace troika
