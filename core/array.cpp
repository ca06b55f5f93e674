#include "troika/array.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "core/extent.hpp"
#include "core/fail.hpp"

namespace troika {
namespace {

/// A view's geometry while it is being changed.
struct View {
  explicit View(const Array& array)
      : extents{array.shape().begin(), array.shape().end()},
        strides{array.strides().begin(), array.strides().end()},
        offset{array.offset()} {}

  [[nodiscard]] Array of(const Array& array) const {
    return {array.buffer(), array.type(), Shape{extents}, Strides{strides}, offset};
  }

  std::vector<std::int64_t> extents;
  std::vector<std::int64_t> strides;
  std::int64_t offset;
};

int checked_axis(std::string_view method, const Shape& shape, int axis) {
  if (axis < -shape.rank() || axis >= shape.rank()) {
    refuse("Array::{}: shape {} has no axis {}", method, to_string(shape), axis);
  }
  return axis < 0 ? axis + shape.rank() : axis;
}

Array parts_of(std::string_view method, const Array& array, int part) {
  if (!is_complex(array.type()))
    refuse("Array::{}: the array is {}, but must be complex", method, name_of(array.type()));
  View view{array};
  for (int axis = 0; axis < array.rank(); ++axis)
    view.strides[axis] = view.extents[axis] > 1 ? 2 * view.strides[axis] : 0;
  return {array.buffer(), real_type(array.type()), array.shape(), Strides{view.strides},
          2 * view.offset + part};
}

struct ElementRange {
  std::int64_t lowest;
  std::int64_t highest;
};

/// Of a view that is not empty. Nothing if an index overflows.
std::optional<ElementRange> element_range(const Array& array) {
  ElementRange range{array.offset(), array.offset()};
  for (int axis = 0; axis < array.rank(); ++axis) {
    std::int64_t reach = 0;
    if (__builtin_mul_overflow(array.shape()[axis] - 1, array.strides()[axis], &reach)) return {};
    std::int64_t& side = reach < 0 ? range.lowest : range.highest;
    if (__builtin_add_overflow(side, reach, &side)) return {};
  }
  return range;
}

}  // namespace

Array::Array(const Device& device, Type type, const Shape& shape)
    : Array{Buffer{device, shape.size() * size_of(type)}, type, shape} {}

Array::Array(const Buffer& buffer, Type type, const Shape& shape)
    : Array{buffer, type, shape, Strides::row_major(shape)} {}

Array::Array(const Buffer& buffer, Type type, const Shape& shape, const Strides& strides, Index offset)
    : buffer_{buffer}, type_{type}, shape_{shape}, strides_{strides}, offset_{offset} {
  const auto capacity = static_cast<std::int64_t>(buffer.size() / size_of(type));
  if (strides.rank() != shape.rank()) {
    refuse("Array: shape {} and strides {} differ in their number of axes", to_string(shape),
           to_string(strides));
  }
  if (size() == 0) {
    // Nothing is addressed, so nothing is checked; plain values keep later arithmetic from overflowing.
    strides_ = Strides::row_major(shape);
    offset_ = 0;
    return;
  }
  const std::optional<ElementRange> range = element_range(*this);
  if (!range || range->lowest < 0 || range->highest >= capacity) {
    refuse("Array: a {} view of shape {}, strides {} and offset {} reaches outside its buffer of {} bytes",
           name_of(type), to_string(shape), to_string(strides), offset_, buffer.size());
  }
  // GPUs load a complex value whole, whereas C++ aligns one only to its parts.
  const bool by_parts =
      buffer.alignment() < size_of(type) && is_complex(type) && device().backend() == Backend::cpu;
  if (const std::size_t needed = size_of(type) / (by_parts ? 2 : 1); buffer.alignment() < needed) {
    refuse("Array: {} needs memory aligned to {} bytes, but the buffer is aligned to {}", name_of(type),
           needed, buffer.alignment());
  }
}

bool Array::is_contiguous() const noexcept {
  std::int64_t expected = 1;
  for (int axis = rank() - 1; axis >= 0; --axis) {
    const std::int64_t extent = shape_.begin()[axis];
    if (extent > 1 && strides_.begin()[axis] != expected) return size() == 0;
    expected *= extent;
  }
  return true;
}

Array Array::sliced(int axis, Index begin, Index end, Index step) const {
  axis = checked_axis("sliced", shape_, axis);
  if (begin < 0 || begin > end || end > shape_[axis] || step < 1) {
    refuse("Array::sliced: {}:{}:{} is not a forward range within axis {} of shape {}", +begin, +end, +step,
           axis, to_string(shape_));
  }
  View view{*this};
  view.extents[axis] = begin == end ? 0 : (end - begin - 1) / step + 1;
  view.offset += begin * strides_[axis];
  if (view.extents[axis] > 1) view.strides[axis] *= step;
  return view.of(*this);
}

Array Array::selected(int axis, Index index) const {
  axis = checked_axis("selected", shape_, axis);
  if (index < 0 || index >= shape_[axis]) {
    refuse("Array::selected: index {} is outside axis {} of shape {}", +index, axis, to_string(shape_));
  }
  View view{*this};
  view.offset += index * strides_[axis];
  view.extents.erase(view.extents.begin() + axis);
  view.strides.erase(view.strides.begin() + axis);
  return view.of(*this);
}

Array Array::real() const { return parts_of("real", *this, 0); }

Array Array::imag() const { return parts_of("imag", *this, 1); }

Array Array::flipped(int axis) const {
  axis = checked_axis("flipped", shape_, axis);
  View view{*this};
  view.offset += (shape_[axis] - 1) * strides_[axis];
  view.strides[axis] = -strides_[axis];
  return view.of(*this);
}

Array Array::transposed() const {
  if (rank() < 2) refuse("Array::transposed: shape {} has fewer than two axes", to_string(shape_));
  View view{*this};
  std::swap(view.extents[rank() - 2], view.extents[rank() - 1]);
  std::swap(view.strides[rank() - 2], view.strides[rank() - 1]);
  return view.of(*this);
}

Array Array::permuted(const std::vector<int>& order) const {
  unsigned seen = 0;
  for (const int axis : order) seen |= 1U << checked_axis("permuted", shape_, axis);
  if (std::ssize(order) != rank() || seen != (1U << rank()) - 1) {
    refuse("Array::permuted: ({}) does not name each axis of shape {} once", fmt::join(order, ", "),
           to_string(shape_));
  }
  View view{*this};
  for (int axis = 0; axis < rank(); ++axis) {
    view.extents[axis] = shape_[order[axis]];
    view.strides[axis] = strides_[order[axis]];
  }
  return view.of(*this);
}

Array Array::reshaped(const Shape& shape) const {
  if (shape == shape_) return *this;
  if (shape.size() != size()) {
    refuse("Array::reshaped: shape {} has {} elements, but {} has {}", to_string(shape_), size(),
           to_string(shape), shape.size());
  }
  if (is_contiguous()) return {buffer_, type_, shape, Strides::row_major(shape), offset_};

  // From the inside out, each new axis takes its extent from a run of evenly spaced elements. A run that
  // does not hold a whole number of extents must go on evenly into the next old axis.
  std::vector<std::int64_t> strides(shape.rank());
  int next = rank() - 1;
  std::int64_t run = 1;
  std::int64_t stride = 1;
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    for (; run % shape[axis] != 0; --next) {
      if (run == 1) {
        stride = strides_[next];
      } else if (shape_[next] > 1 && strides_[next] != run * stride) {
        refuse("Array::reshaped: shape {} with strides {} has no view of shape {}; troika::copy it first",
               to_string(shape_), to_string(strides_), to_string(shape));
      }
      run *= shape_[next];
    }
    strides[axis] = stride;
    stride *= shape[axis];
    run /= shape[axis];
  }
  return {buffer_, type_, shape, Strides{strides}, offset_};
}

Array Array::broadcast_to(const Shape& shape) const {
  std::vector<std::int64_t> strides(shape.rank(), 0);
  for (int axis = -1; axis >= -rank(); --axis) {
    if (-axis > shape.rank() || (shape_[axis] != shape[axis] && shape_[axis] != 1)) {
      refuse("cannot broadcast shape {} to {}", to_string(shape_), to_string(shape));
    }
    if (shape_[axis] == shape[axis]) strides[shape.rank() + axis] = strides_[axis];
  }
  return {buffer_, type_, shape, Strides{strides}, offset_};
}

detail::Extent detail::extent_of(const Array& array) {
  if (array.size() == 0) return {};
  const ElementRange range = *element_range(array);
  return {range.lowest * size_of(array.type()), (range.highest + 1) * size_of(array.type())};
}

bool may_overlap(const Array& first, const Array& second) {
  return detail::overlap(first.buffer(), detail::extent_of(first), second.buffer(),
                         detail::extent_of(second));
}

bool may_overlap_itself(const Array& array) {
  if (array.is_contiguous()) return false;
  std::vector<std::pair<std::int64_t, std::int64_t>> axes;
  for (int axis = 0; axis < array.rank(); ++axis) {
    if (array.shape()[axis] > 1) axes.emplace_back(std::abs(array.strides()[axis]), array.shape()[axis]);
  }
  // Elements are surely distinct if each stride steps over all that the smaller ones reach.
  std::ranges::sort(axes);
  std::int64_t reach = 0;
  for (const auto& [stride, extent] : axes) {
    if (stride <= reach) return true;
    reach += stride * (extent - 1);
  }
  return false;
}

}  // namespace troika
