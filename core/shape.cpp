#include "troika/shape.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/fail.hpp"

namespace troika {
namespace {

/// Small enough that a count of bytes, at 16 an element, fits in 64 signed bits.
constexpr std::int64_t max_elements = std::int64_t{1} << 58;

std::string as_tuple(const detail::PerAxis& values) {
  return fmt::format("({}{})", fmt::join(values, ", "), values.rank() == 1 ? "," : "");
}

}  // namespace

detail::PerAxis::PerAxis(std::span<const std::int64_t> values) : rank_{static_cast<int>(values.size())} {
  if (values.size() > max_rank) refuse("an array has at most {} axes, not {}", max_rank, values.size());
  std::ranges::copy(values, values_.begin());
}

std::int64_t detail::PerAxis::operator[](int axis) const {
  if (axis < -rank_ || axis >= rank_) refuse("{} has no axis {}", as_tuple(*this), axis);
  return values_[axis < 0 ? axis + rank_ : axis];
}

Shape::Shape(std::span<const std::int64_t> extents) : PerAxis{extents} {
  // Empty axes count as 1 here, so that an empty array's strides cannot overflow either.
  std::int64_t elements = 1;
  for (const std::int64_t extent : extents) {
    if (extent < 0) refuse("shape {} has a negative extent", to_string(*this));
    if (extent > max_elements / elements) refuse("shape {} has more than 2^58 elements", to_string(*this));
    elements *= std::max<std::int64_t>(extent, 1);
  }
}

std::int64_t Shape::size() const noexcept {
  std::int64_t elements = 1;
  for (const std::int64_t extent : *this) elements *= extent;
  return elements;
}

Strides Strides::row_major(const Shape& shape) {
  std::array<std::int64_t, max_rank> strides{};
  std::int64_t stride = 1;
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    strides[axis] = stride;
    stride *= std::max<std::int64_t>(shape[axis], 1);
  }
  return Strides{std::span{strides}.first(shape.rank())};
}

std::string to_string(const Shape& shape) { return as_tuple(shape); }

std::string to_string(const Strides& strides) { return as_tuple(strides); }

}  // namespace troika
