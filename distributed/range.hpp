// Runs of indices, and the parts of arrays that they name.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "troika/array.hpp"

namespace troika::distributed {

struct Range {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  [[nodiscard]] std::int64_t size() const { return end - begin; }
};

/// Which of the runs that begin at `starts` holds `index`. Empty runs hold none.
[[nodiscard]] inline int owner_of(const std::vector<std::int64_t>& starts, std::int64_t index) {
  return static_cast<int>(std::ranges::upper_bound(starts, index) - starts.begin()) - 1;
}

[[nodiscard]] inline Array part(const Array& array, int axis, Range range) {
  return array.sliced(axis, range.begin, range.end);
}

[[nodiscard]] inline Shape with_extent(const Shape& shape, int axis, std::int64_t extent) {
  std::vector<std::int64_t> extents{shape.begin(), shape.end()};
  extents[axis] = extent;
  return Shape{extents};
}

[[nodiscard]] inline Array with_new_axis(const Array& array, int axis) {
  std::vector<std::int64_t> shape{array.shape().begin(), array.shape().end()};
  shape.insert(shape.begin() + axis, 1);
  return array.reshaped(Shape{shape});
}

}  // namespace troika::distributed
