#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "troika/export.hpp"

namespace troika {

/// An element type. A complex type is named for its parts: c32 is a pair of f32. New types go last.
enum class Type { u8, i8, u16, i16, u32, i32, u64, i64, f16, bf16, f32, f64, c32, c64 };

/// Bytes in one element.
[[nodiscard]] TROIKA_API std::size_t size_of(Type type);

/// The enumerator's spelling, such as "f32".
[[nodiscard]] TROIKA_API std::string_view name_of(Type type);

/// The inverse of name_of. An unknown name is an error that lists the known ones.
[[nodiscard]] TROIKA_API Type parse_type(std::string_view name);

[[nodiscard]] constexpr bool is_integer(Type type) noexcept { return type <= Type::i64; }
[[nodiscard]] constexpr bool is_complex(Type type) noexcept { return type == Type::c32 || type == Type::c64; }

/// f32 for c32, f64 for c64, and any other type itself.
[[nodiscard]] constexpr Type real_type(Type type) noexcept {
  return type == Type::c32 ? Type::f32 : type == Type::c64 ? Type::f64 : type;
}

/// c32 for f32, c64 for f64, and any other type itself.
[[nodiscard]] constexpr Type complex_type(Type type) noexcept {
  return type == Type::f32 ? Type::c32 : type == Type::f64 ? Type::c64 : type;
}

/// A C++ type that stands for a Type. f16 and bf16 have none; they travel as bytes.
template <typename T>
concept Element = (std::is_integral_v<T> && sizeof(T) <= 8 && !std::is_same_v<T, bool>) ||
                  std::is_same_v<T, float> || std::is_same_v<T, double> ||
                  std::is_same_v<T, std::complex<float>> || std::is_same_v<T, std::complex<double>>;

/// The Type of a C++ type: `type_of<float>` is Type::f32.
template <Element T>
inline constexpr Type type_of = [] {
  if constexpr (std::is_floating_point_v<T>) {  // NOLINT(bugprone-branch-clone): discarded ones look alike.
    return sizeof(T) == 4 ? Type::f32 : Type::f64;
  } else if constexpr (!std::is_integral_v<T>) {
    return sizeof(T) == 8 ? Type::c32 : Type::c64;
  } else if constexpr (sizeof(T) == 1) {
    return std::is_signed_v<T> ? Type::i8 : Type::u8;
  } else if constexpr (sizeof(T) == 2) {
    return std::is_signed_v<T> ? Type::i16 : Type::u16;
  } else if constexpr (sizeof(T) == 4) {
    return std::is_signed_v<T> ? Type::i32 : Type::u32;
  } else {
    return std::is_signed_v<T> ? Type::i64 : Type::u64;
  }
}();

}  // namespace troika
