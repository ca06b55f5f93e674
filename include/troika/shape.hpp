#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include "troika/error.hpp"
#include "troika/export.hpp"

namespace troika {

/// The most axes that an Array can have.
inline constexpr int max_rank = 8;

/// Any integer type, taken without a conversion warning and checked to fit in 64 signed bits.
class Index {
 public:
  template <std::integral T>
  constexpr Index(T value) : value_{static_cast<std::int64_t>(value)} {
    if (!std::in_range<std::int64_t>(+value)) {
      throw Error{ErrorCode::invalid_argument,
                  "the size or index " + std::to_string(value) + " is too large; was it negative?"};
    }
  }
  constexpr operator std::int64_t() const noexcept { return value_; }

 private:
  std::int64_t value_;
};

namespace detail {

/// Up to max_rank integers, one an axis.
class TROIKA_API PerAxis {
 public:
  [[nodiscard]] int rank() const noexcept { return rank_; }
  /// The entry of an axis. Negative axes count from the last, as in NumPy.
  [[nodiscard]] std::int64_t operator[](int axis) const;
  [[nodiscard]] const std::int64_t* begin() const noexcept { return values_.data(); }
  [[nodiscard]] const std::int64_t* end() const noexcept { return values_.data() + rank_; }
  bool operator==(const PerAxis&) const noexcept = default;

 protected:
  PerAxis() = default;
  explicit PerAxis(std::span<const std::int64_t> values);

 private:
  std::array<std::int64_t, max_rank> values_{};
  int rank_ = 0;
};

}  // namespace detail

/// An array's extents, outermost first: `Shape{rows, columns}`. `Shape{}` is a single value.
/// Negative extents, and shapes of more than 2^58 elements, are refused.
class TROIKA_API Shape : public detail::PerAxis {
 public:
  Shape() = default;
  explicit Shape(std::span<const std::int64_t> extents);
  template <std::integral... T>
    requires(sizeof...(T) > 0)
  Shape(T... extents) : Shape{std::array<std::int64_t, sizeof...(T)>{Index{extents}...}} {}

  /// The number of elements.
  [[nodiscard]] std::int64_t size() const noexcept;
  bool operator==(const Shape&) const noexcept = default;
};

/// The distance between neighbours along each axis, in elements. Zero and negative strides are allowed.
class TROIKA_API Strides : public detail::PerAxis {
 public:
  Strides() = default;
  explicit Strides(std::span<const std::int64_t> strides) : PerAxis{strides} {}
  template <std::integral... T>
    requires(sizeof...(T) > 0)
  Strides(T... strides) : Strides{std::array<std::int64_t, sizeof...(T)>{Index{strides}...}} {}

  /// The strides of a dense array whose last axis varies fastest (C order).
  [[nodiscard]] static Strides row_major(const Shape& shape);
  bool operator==(const Strides&) const noexcept = default;
};

/// NumPy's spelling: "(2, 3)", "(5,)", "()".
[[nodiscard]] TROIKA_API std::string to_string(const Shape& shape);
[[nodiscard]] TROIKA_API std::string to_string(const Strides& strides);

}  // namespace troika
