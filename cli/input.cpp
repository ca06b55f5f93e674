#include "cli/input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <limits>

#include "cli/words.hpp"
#include "troika/copy.hpp"

namespace troika::cli {
namespace {

template <std::integral T>
bool fits(T value, int digits) {
  auto magnitude = static_cast<std::uint64_t>(value);
  if (std::cmp_less(value, 0)) magnitude = -magnitude;
  return magnitude == 0 || (magnitude >> std::countr_zero(magnitude)) >> digits == 0;
}

template <std::integral T>
void check_integers(const std::string& path, std::span<const T> values, Type type) {
  const int digits =
      type == Type::f64 ? std::numeric_limits<double>::digits : std::numeric_limits<float>::digits;
  const auto inexact = std::ranges::find_if_not(values, [&](T value) { return fits(value, digits); });
  if (inexact != values.end()) {
    refuse(
        fmt::format("'{0}' holds the integer {1}, which {2} cannot hold exactly; add --type {2} to round it",
                    path, *inexact, name_of(type)));
  }
}

}  // namespace

void check_exact(const std::string& path, const io::HostArray& array, Type type) {
  switch (array.type()) {
    case Type::u32: return check_integers(path, array.values<std::uint32_t>(), type);
    case Type::i32: return check_integers(path, array.values<std::int32_t>(), type);
    case Type::u64: return check_integers(path, array.values<std::uint64_t>(), type);
    case Type::i64: return check_integers(path, array.values<std::int64_t>(), type);
    case Type::f64:
    case Type::c64:
      if (type == Type::f64) return;
      refuse(fmt::format("'{}' holds {}, but this subcommand computes in f32; add --type f32 to round it",
                         path, array.type() == Type::f64 ? "f64" : "complex f64"));
    default: return;
  }
}

Type floating_type(Type type) {
  if (is_complex(type)) return type == Type::c32 ? Type::f32 : Type::f64;
  if (!is_integer(type)) return type;
  if (size_of(type) == 1) return Type::f16;
  return size_of(type) == 2 ? Type::f32 : Type::f64;
}

NamedArray read_array(const std::string& path) { return {path, io::read_file(path).array}; }

Type common_floating_type(const ComputeArguments& arguments, const NamedArray& a, const NamedArray& b) {
  Type type = Type::f64;
  if (!arguments.type.empty()) {
    type = parse_floating_type("--type", arguments.type);
  } else if (!is_integer(a.array.type()) || !is_integer(b.array.type())) {
    type = std::max(floating_type(a.array.type()), floating_type(b.array.type()));
  }
  if (arguments.type.empty() && type == Type::f64) {
    check_exact(a.path, a.array, type);
    check_exact(b.path, b.array, type);
  }
  if (!is_complex(a.array.type()) && !is_complex(b.array.type())) return type;
  if (size_of(type) == 2) {
    refuse(fmt::format("'{}' holds complex numbers, which have no {} form; use --type c32",
                       is_complex(a.array.type()) ? a.path : b.path, name_of(type)));
  }
  return floating_type(type) == Type::f32 ? Type::c32 : Type::c64;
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

Array upload(const Queue& queue, const io::HostArray& host, Type type) {
  const Array stored{queue.device(), host.type(), host.shape()};
  queue.upload(host.bytes(), stored);
  return converted(queue, stored, type);
}

}  // namespace troika::cli
