// Checks on what C passes. Each takes the parameter's name, for the message.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <optional>
#include <span>

#include "core/fail.hpp"
#include "troika/shape.hpp"
#include "troika/troika.h"
#include "troika/type.hpp"

namespace troika::c {

template <typename T>
T* need(T* pointer, const char* name) {
  if (pointer == nullptr) refuse("`{}` is null", name);
  return pointer;
}

template <typename T>
std::span<T> items(T* first, std::size_t count, const char* name) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be handles.
  if (count > PTRDIFF_MAX / sizeof(T)) refuse("`{}` cannot hold {} items; was that negative?", name, count);
  return {count == 0 ? first : need(first, name), count};
}

inline std::span<std::byte> bytes_at(void* first, std::size_t count, const char* name) {
  return items(static_cast<std::byte*>(first), count, name);
}

inline std::span<const std::byte> bytes_at(const void* first, std::size_t count, const char* name) {
  return items(static_cast<const std::byte*>(first), count, name);
}

/// A list with one entry an axis.
template <typename T>
std::span<const T> per_axis(const T* first, int rank, const char* name) {
  if (rank < 0 || rank > max_rank) refuse("`{}` has {} axes, but takes from 0 to {}", name, rank, max_rank);
  return items(first, rank, name);
}

/// The C constants have the numbers of the C++ enumerators, which run from 0 to `last`.
template <typename Enum>
Enum enumerator(int value, Enum last, const char* name) {
  if (value < 0 || value > static_cast<int>(last)) {
    refuse("`{}` is {}, but its constants run from 0 to {}", name, value, static_cast<int>(last));
  }
  return static_cast<Enum>(value);
}

inline Type element_type(troika_type type) { return enumerator(type, Type::c64, "type"); }

inline std::optional<int> axis_of(int axis) {
  return axis == TROIKA_ALL_AXES ? std::nullopt : std::optional{axis};
}

// The caller's struct may be shorter or longer than ours, having been compiled with another release's header.
// That works as long as a new field starts at or after the old sizeof, and never in the old tail padding.

inline void check_struct_size(std::size_t size, const char* name) {
  constexpr std::size_t most = 4096;
  if (size < sizeof(std::size_t) || size > most || size % alignof(std::size_t) != 0) {
    refuse("the struct_size of `{}` is {}, but must be its sizeof; call its _init function if it has one",
           name, size);
  }
}

/// The caller's struct, with `defaults` for the fields that it lacks, or for all if it is null.
template <typename Struct>
Struct read_struct(const Struct* given, Struct defaults, const char* name) {
  if (given == nullptr) return defaults;
  const std::size_t size = given->struct_size;
  check_struct_size(size, name);
  const std::size_t known = std::min(size, sizeof(Struct));
  const std::span unknown = bytes_at(given, size, name).subspan(known);
  if (std::ranges::any_of(unknown, [](std::byte byte) { return byte != std::byte{}; })) {
    fail(ErrorCode::unsupported, "`{}` sets fields that this release lacks; use a newer library", name);
  }
  std::memcpy(&defaults, given, known);
  return defaults;
}

/// Fills `size` bytes of the caller's struct, with zeros where it has fields that this release lacks.
template <typename Struct>
void write_struct(Struct* target, std::size_t size, Struct value, const char* name) {
  check_struct_size(size, name);
  value.struct_size = size;
  std::memset(need(target, name), 0, size);
  std::memcpy(target, &value, std::min(size, sizeof(Struct)));
}

template <typename Struct>
void write_struct(Struct* target, const Struct& value, const char* name) {
  write_struct(target, need(target, name)->struct_size, value, name);
}

}  // namespace troika::c
