#include "cli/input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <filesystem>
#include <limits>

#include "cli/output.hpp"
#include "cli/words.hpp"
#include "troika/copy.hpp"
#include "troika/interop/host.hpp"

namespace troika::cli {
namespace {

template <std::integral T>
bool fits_f64(T value) {
  auto magnitude = static_cast<std::uint64_t>(value);
  if (std::cmp_less(value, 0)) magnitude = -magnitude;
  return magnitude == 0 ||
         (magnitude >> std::countr_zero(magnitude)) >> std::numeric_limits<double>::digits == 0;
}

template <std::integral T>
void check_integers(const std::string& path, std::span<const T> values) {
  const auto inexact = std::ranges::find_if_not(values, fits_f64<T>);
  if (inexact != values.end()) {
    refuse(fmt::format("'{}' holds the integer {}, which f64 cannot hold exactly; add --type f64 to round it",
                       path, *inexact));
  }
}

void check_fits_f64(const std::string& path, const io::HostArray& array) {
  if (array.type() == Type::u64) check_integers(path, array.values<std::uint64_t>());
  if (array.type() == Type::i64) check_integers(path, array.values<std::int64_t>());
}

}  // namespace

void check_not_output(const ComputeArguments& arguments, const std::string& path) {
  std::error_code absent;
  if (std::filesystem::equivalent(path, arguments.output, absent)) {
    refuse(fmt::format("the output '{}' would replace the input '{}'; give it another name", arguments.output,
                       path));
  }
}

io::Contents read_input(const ComputeArguments& arguments, const std::string& path) {
  check_not_output(arguments, path);
  io::Contents contents = io::read_file(path);
  for (const std::string& remark : contents.notes) note(remark);
  const Shape shape = contents.array.shape();
  if (io::is_table(contents.format) && shape[1] == 1) contents.array.reshape({shape[0]});
  return contents;
}

Type floating_type(Type type) {
  if (is_complex(type)) return type == Type::c32 ? Type::f32 : Type::f64;
  if (!is_integer(type)) return type;
  if (size_of(type) == 1) return Type::f16;
  return size_of(type) == 2 ? Type::f32 : Type::f64;
}

NamedArray read_array(const ComputeArguments& arguments, const std::string& path) {
  return {path, read_input(arguments, path).array};
}

Type arithmetic_type(const ComputeArguments& arguments, const std::string& path, const io::HostArray& array) {
  if (!arguments.type.empty()) {
    return parse_choice<Type>("--type", arguments.type, {{"f32", Type::f32}, {"f64", Type::f64}});
  }
  check_fits_f64(path, array);
  return std::max(floating_type(array.type()), Type::f32);
}

Type common_floating_type(const ComputeArguments& arguments, const NamedArray& a, const NamedArray& b) {
  Type type = Type::f64;
  if (!arguments.type.empty()) {
    type = parse_floating_type("--type", arguments.type);
  } else if (!is_integer(a.array.type()) || !is_integer(b.array.type())) {
    type = std::max(floating_type(a.array.type()), floating_type(b.array.type()));
  }
  if (arguments.type.empty()) {
    check_fits_f64(a.path, a.array);
    check_fits_f64(b.path, b.array);
  }
  if (!is_complex(a.array.type()) && !is_complex(b.array.type())) return type;
  if (size_of(type) == 2) {
    refuse(fmt::format("'{}' holds complex numbers, which have no {} form; use --type c32",
                       is_complex(a.array.type()) ? a.path : b.path, name_of(type)));
  }
  return floating_type(type) == Type::f32 ? Type::c32 : Type::c64;
}

Type real_input_type(const ComputeArguments& arguments, const NamedArray& x) {
  if (is_complex(x.array.type())) {
    refuse(fmt::format("'{}' holds complex numbers, but integers or reals are needed", x.path));
  }
  return arguments.type.empty() ? x.array.type() : parse_real_type("--type", arguments.type);
}

Type key_type(Type type) {
  if (size_of(type) >= 4) return type;
  return is_integer(type) ? Type::i32 : Type::f32;
}

int checked_axis(const std::string& path, const Shape& shape, int axis) {
  if (axis < -shape.rank() || axis >= shape.rank()) {
    refuse(fmt::format("'{}' has shape {}, so it has no axis {}", path, to_string(shape), axis));
  }
  return axis < 0 ? axis + shape.rank() : axis;
}

void check_arithmetic(const Device& device, Type type) {
  if ((type != Type::f64 && type != Type::c64) || device.info().has_f64) return;
  throw Error{
      ErrorCode::unsupported,
      fmt::format("{} has no f64 arithmetic; add --type f32 to round the inputs, or choose another device",
                  device.info().id)};
}

Array converted(const Queue& queue, const Array& array, Type type) {
  if (array.type() == type) return array;
  Array result{queue.device(), type, array.shape()};
  copy(queue, array, result);
  return result;
}

Array upload(const Queue& queue, io::HostArray& host, Type type) {
  if (queue.device().info().backend == Backend::cpu && !host.bytes().empty()) {
    return converted(queue, {borrow_host_memory(queue.device(), host.bytes()), host.type(), host.shape()},
                     type);
  }
  const Array stored{queue.device(), host.type(), host.shape()};
  queue.upload(host.bytes(), stored);
  return converted(queue, stored, type);
}

}  // namespace troika::cli
