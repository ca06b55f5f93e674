// Views of memory that is known by the address of their first element.
#pragma once

#include <cstddef>
#include <span>

#include "troika/interop/host.hpp"

namespace troika::detail {

/// `borrow` makes a Buffer of the bytes from the view's lowest element to its highest.
template <typename Borrow>
Array foreign_view(void* origin, Type type, const Shape& shape, const Strides& strides,
                   const Borrow& borrow) {
  const auto element = static_cast<std::int64_t>(size_of(type));
  std::int64_t lowest = 0;
  std::int64_t end = shape.size() == 0 ? 0 : 1;
  for (int axis = 0; axis < shape.rank() && shape.size() > 0; ++axis)
    (strides[axis] < 0 ? lowest : end) += strides[axis] * (shape[axis] - 1);
  const std::span bytes{static_cast<std::byte*>(origin) + lowest * element,
                        static_cast<std::size_t>((end - lowest) * element)};
  return {borrow(bytes), type, shape, strides, -lowest};
}

/// The other way: the memory of a contiguous Array of the CPU backend.
[[nodiscard]] inline std::span<std::byte> host_bytes_of(const Array& dense) {
  return {static_cast<std::byte*>(host_pointer(dense.buffer())) + dense.offset() * size_of(dense.type()),
          dense.size_bytes()};
}

}  // namespace troika::detail
