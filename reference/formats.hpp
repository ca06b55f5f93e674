// The floating formats, stated apart from the library's conversions. Values are doubles, which hold every
// number of every format; a complex element is two of them.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "troika/type.hpp"

namespace troika::reference {

/// The type of a complex type's parts, or a real type itself.
[[nodiscard]] constexpr Type part_type(Type type) {
  if (!is_complex(type)) return type;
  return type == Type::c32 ? Type::f32 : Type::f64;
}

/// The most that rounding to `type` changes a normal value, relative to it.
[[nodiscard]] double roundoff_of(Type type);

/// The least positive value that has all of the type's significant bits.
[[nodiscard]] double least_normal_of(Type type);

/// The nearest value of `type`, with ties to even and overflow to infinity.
[[nodiscard]] double round_to(Type type, double value);

/// The values, rounded, as they lie in memory.
[[nodiscard]] std::vector<std::byte> encode(Type type, std::span<const double> values);
[[nodiscard]] std::vector<double> decode(Type type, std::span<const std::byte> bytes);

}  // namespace troika::reference
