// Moving elements between dense arrays and strided views, on the host.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "troika/shape.hpp"

namespace troika::reference {

/// Where an array's elements lie in memory, counted in elements.
struct Placement {
  Shape shape{};
  Strides strides{};
  std::int64_t offset = 0;
};

/// Calls visit(position, index) for each element in row-major order. `index` counts in a dense array of shape
/// `period`, which repeats along each axis to cover the placement. The rank is at least 1.
template <typename Visit>
void for_each_element(const Placement& placement, const Shape& period, const Visit& visit) {
  const int last = placement.shape.rank() - 1;
  const std::int64_t length = placement.shape[last];
  const std::int64_t step = placement.strides[last];
  const std::int64_t repeat = period[last];
  const std::int64_t lines = length == 0 ? 0 : placement.shape.size() / length;
  std::array<std::int64_t, max_rank> at{};
  for (std::int64_t line = 0; line < lines; ++line) {
    std::int64_t position = placement.offset;
    std::int64_t first = 0;
    for (int axis = 0; axis < last; ++axis) {
      position += at[axis] * placement.strides.begin()[axis];
      first = first * period.begin()[axis] + at[axis] % period.begin()[axis];
    }
    for (std::int64_t i = 0, wrapped = 0; i < length; ++i) {
      visit(position + i * step, first * repeat + wrapped);
      if (++wrapped == repeat) wrapped = 0;
    }
    for (int axis = last - 1; axis >= 0 && ++at[axis] == placement.shape.begin()[axis]; --axis) at[axis] = 0;
  }
}

/// Writes the elements of `dense`, which has shape `period` and repeats to cover the placement.
void scatter(std::span<const std::byte> dense, const Shape& period, std::size_t element_size,
             const Placement& placement, std::span<std::byte> memory);

/// The placement's elements in row-major order.
[[nodiscard]] std::vector<std::byte> gather(std::span<const std::byte> memory, std::size_t element_size,
                                            const Placement& placement);

}  // namespace troika::reference
