#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "troika/shape.hpp"
#include "troika/type.hpp"

/// Files to and from arrays in host memory. Nothing here knows a device.
namespace troika::io {

/// Dense row-major elements in this machine's byte order.
/// An image is (rows, columns) if grey, else (rows, columns, channels), with any alpha channel last.
class HostArray {
 public:
  /// Uninitialised.
  HostArray(Type type, const Shape& shape);

  [[nodiscard]] Type type() const noexcept { return type_; }
  [[nodiscard]] const Shape& shape() const noexcept { return shape_; }
  [[nodiscard]] std::span<std::byte> bytes() noexcept { return {bytes_.get(), size_bytes_}; }
  [[nodiscard]] std::span<const std::byte> bytes() const noexcept { return {bytes_.get(), size_bytes_}; }

  /// The elements, as the C++ type that stands for type().
  template <Element T>
  [[nodiscard]] std::span<const T> values() const noexcept {
    assert(type_of<T> == type_);
    return {reinterpret_cast<const T*>(bytes_.get()), size_bytes_ / sizeof(T)};
  }
  template <Element T>
  [[nodiscard]] std::span<T> values() noexcept {
    assert(type_of<T> == type_);
    return {reinterpret_cast<T*>(bytes_.get()), size_bytes_ / sizeof(T)};
  }

  /// The same elements under a shape of the same size.
  void reshape(const Shape& shape) noexcept {
    assert(shape.size() == shape_.size());
    shape_ = shape;
  }

 private:
  Type type_;
  Shape shape_;
  std::size_t size_bytes_;
  std::unique_ptr<std::byte[]> bytes_;
};

/// A dense copy of the view of `source` with this shape, strides and offset, which count elements.
[[nodiscard]] HostArray packed(const HostArray& source, const Shape& shape, const Strides& strides,
                               std::int64_t offset = 0);

[[nodiscard]] inline Shape image_shape(Index rows, Index columns, int channels) {
  const std::int64_t height = rows;
  const std::int64_t width = columns;
  return channels == 1 ? Shape{height, width} : Shape{height, width, channels};
}

[[nodiscard]] inline std::int64_t channels_of(const Shape& image) { return image.rank() == 3 ? image[2] : 1; }
[[nodiscard]] inline bool has_alpha(const Shape& image) { return channels_of(image) % 2 == 0; }

}  // namespace troika::io
