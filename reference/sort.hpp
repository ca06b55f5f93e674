// Sorting by comparisons of values. Arrays are dense and row-major, and are given as their bytes, since a
// sort must keep the sign of a zero and the payload of a NaN.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "troika/sort.hpp"

namespace troika::reference {

/// For each place of the sorted array, the index along the axis of the key that goes there.
[[nodiscard]] std::vector<std::int64_t> argsort(Type type, const Shape& shape,
                                                std::span<const std::byte> keys, const SortOptions& options);

/// NumPy's take_along_axis: the elements, of any type, that argsort's `indices` name.
[[nodiscard]] std::vector<std::byte> take_along_axis(Type type, const Shape& shape,
                                                     std::span<const std::byte> elements,
                                                     std::span<const std::int64_t> indices, int axis);

/// The keys in the order of argsort.
[[nodiscard]] std::vector<std::byte> sort(Type type, const Shape& shape, std::span<const std::byte> keys,
                                          const SortOptions& options);

}  // namespace troika::reference
