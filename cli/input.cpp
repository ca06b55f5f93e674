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

io::Contents read_input(const std::string& path, Type type, const ComputeArguments& arguments) {
  if (!arguments.type.empty() && arguments.type != name_of(Type::f32)) {
    refuse(fmt::format("--type {} is not supported: this subcommand computes in f32 only", arguments.type));
  }
  io::Contents contents = io::read_file(path);
  if (is_complex(contents.array.type()) && !is_complex(type)) {
    refuse(fmt::format("'{}' holds complex numbers, which only fft and matmul take", path));
  }
  if (arguments.type.empty()) check_exact(path, contents.array, Type::f32);
  return contents;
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
