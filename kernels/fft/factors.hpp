// The arithmetic of lengths.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace troika::kernels {

/// Whether `length` has no prime factor above 7.
[[nodiscard]] bool is_smooth(std::int64_t length);

/// Whether `length` has no prime factor above `largest`, which is small.
[[nodiscard]] bool is_smooth_to(std::int64_t length, int largest);

/// The smooth lengths from `least` to the next power of two, ascending.
[[nodiscard]] std::vector<std::int64_t> smooth_lengths_from(std::int64_t least);

/// Ascending, with 1 and `length`.
[[nodiscard]] std::vector<std::int64_t> divisors_of(std::int64_t length);

/// The stages of a transform on chip: the fewest of `butterflies` whose product is `length`, and of such
/// lists the one with the least sum. Largest first, and none for a length of 1. `butterflies` descends, and
/// has every prime factor of `length`.
[[nodiscard]] std::vector<int> radices_of(std::int64_t length, std::span<const int> butterflies);

}  // namespace troika::kernels
