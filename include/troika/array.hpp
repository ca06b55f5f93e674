#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "troika/buffer.hpp"
#include "troika/shape.hpp"
#include "troika/type.hpp"

namespace troika {

/// A Buffer with an element type, a shape, strides and an offset. Copies of an Array share its memory, and so
/// does every Array that the methods below return: none of them moves data.
class TROIKA_API Array {
 public:
  /// A new row-major array, uninitialised.
  Array(const Device& device, Type type, const Shape& shape);
  /// A row-major view from the start of `buffer`.
  Array(const Buffer& buffer, Type type, const Shape& shape);
  /// Any view that lies within `buffer`. The strides and the offset count elements.
  Array(const Buffer& buffer, Type type, const Shape& shape, const Strides& strides, Index offset = 0);

  [[nodiscard]] const Buffer& buffer() const noexcept { return buffer_; }
  [[nodiscard]] Device device() const { return buffer_.device(); }
  [[nodiscard]] Type type() const noexcept { return type_; }
  [[nodiscard]] const Shape& shape() const noexcept { return shape_; }
  [[nodiscard]] const Strides& strides() const noexcept { return strides_; }
  /// Elements from the start of the buffer to element (0, ..., 0).
  [[nodiscard]] std::int64_t offset() const noexcept { return offset_; }
  [[nodiscard]] int rank() const noexcept { return shape_.rank(); }
  /// The number of elements.
  [[nodiscard]] std::int64_t size() const noexcept { return shape_.size(); }
  /// The elements' bytes, without any gaps between them.
  [[nodiscard]] std::size_t size_bytes() const { return static_cast<std::size_t>(size()) * size_of(type_); }
  /// Whether the elements lie in row-major order with no gaps.
  [[nodiscard]] bool is_contiguous() const noexcept;

  /// Indices begin, begin + step, ... below end, along one axis. Axes may be negative, as in NumPy.
  /// Unlike NumPy it clamps nothing: it needs 0 <= begin <= end <= extent and a positive step.
  [[nodiscard]] Array sliced(int axis, Index begin, Index end, Index step = 1) const;
  /// One index of an axis, which disappears.
  [[nodiscard]] Array selected(int axis, Index index) const;
  /// One axis in reverse.
  [[nodiscard]] Array flipped(int axis) const;
  /// The last two axes swapped.
  [[nodiscard]] Array transposed() const;
  /// Axis i of the result is axis order[i] of this array.
  [[nodiscard]] Array permuted(const std::vector<int>& order) const;
  /// The same elements in the same row-major order. Refused where the strides would need a copy.
  [[nodiscard]] Array reshaped(const Shape& shape) const;
  /// Repeated to fill `shape` by NumPy's rules. Such a view can be read but not written.
  [[nodiscard]] Array broadcast_to(const Shape& shape) const;
  /// The real or the imaginary parts of a complex array.
  [[nodiscard]] Array real() const;
  [[nodiscard]] Array imag() const;

 private:
  Buffer buffer_;
  Type type_;
  Shape shape_;
  Strides strides_;
  std::int64_t offset_;
};

/// Whether the address ranges of two arrays meet. Interleaved views count, though they share no element.
[[nodiscard]] TROIKA_API bool may_overlap(const Array& first, const Array& second);

/// Whether two indices of an array may name one element, as after broadcast_to. No output may be like that.
[[nodiscard]] TROIKA_API bool may_overlap_itself(const Array& array);

}  // namespace troika
