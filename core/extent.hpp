#pragma once

#include <cstddef>

#include "troika/array.hpp"

namespace troika::detail {

/// The bytes [begin, end) of a buffer.
struct Extent {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

/// From a view's lowest element to the end of its highest.
[[nodiscard]] Extent extent_of(const Array& array);

/// Whether two extents share memory. Borrowed buffers can, though they are different Buffers.
[[nodiscard]] bool overlap(const Buffer& first, Extent in_first, const Buffer& second, Extent in_second);

}  // namespace troika::detail
