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
bool fits_f32(T value) {
  auto magnitude = static_cast<std::uint64_t>(value);
  if (std::cmp_less(value, 0)) magnitude = -magnitude;
  return magnitude == 0 ||
         (magnitude >> std::countr_zero(magnitude)) >> std::numeric_limits<float>::digits == 0;
}

template <std::integral T>
void check_integers(const std::string& path, std::span<const T> values) {
  if (const auto inexact = std::ranges::find_if_not(values, fits_f32<T>); inexact != values.end()) {
    refuse(fmt::format("'{}' holds the integer {}, which f32 cannot hold exactly; add --type f32 to round it",
                       path, *inexact));
  }
}

void check_exact(const std::string& path, const io::HostArray& array) {
  switch (array.type()) {
    case Type::u32: return check_integers(path, array.values<std::uint32_t>());
    case Type::i32: return check_integers(path, array.values<std::int32_t>());
    case Type::u64: return check_integers(path, array.values<std::uint64_t>());
    case Type::i64: return check_integers(path, array.values<std::int64_t>());
    case Type::f64:
    case Type::c64:
      refuse(fmt::format("'{}' holds {}, but the kernels compute in f32; add --type f32 to round it", path,
                         array.type() == Type::f64 ? "f64" : "complex f64"));
    default: return;
  }
}

}  // namespace

io::Contents read_input(const std::string& path, Type type, const ComputeArguments& arguments) {
  if (!arguments.type.empty() && arguments.type != name_of(Type::f32)) {
    refuse(fmt::format("--type {} is not supported: the kernels compute real and complex data in f32 only",
                       arguments.type));
  }
  io::Contents contents = io::read_file(path);
  if (is_complex(contents.array.type()) && !is_complex(type)) {
    refuse(fmt::format("'{}' holds complex numbers, which only fft takes", path));
  }
  if (arguments.type.empty()) check_exact(path, contents.array);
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
