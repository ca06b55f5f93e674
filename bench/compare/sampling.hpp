// Seeded inputs, and seeded choices of which outputs to hold against the reference.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "bench/compare/case.hpp"
#include "reference/sum.hpp"

namespace troika::compare {

// Terms of random sign, added in any order, give partial sums that grow like the root of their count, and
// roundings that add up likewise. So the error, over the sum of the terms' magnitudes, is about 0.4 roundoffs
// at every length. One such sum gets ten times that, and the worst of thousands forty times. A product in
// tf32 does not pass for one in f32.
inline constexpr double roundoffs_of_one_sum = 4;
inline constexpr double roundoffs_of_many_sums = 16;

/// How many outputs to check, if the reference spends `terms` operations on each.
[[nodiscard]] std::int64_t affordable_samples(std::int64_t terms);

/// f32 or c32 values spread over [-1, 1). Inputs of one size and seed share their memory.
[[nodiscard]] Input random_input(Type type, const Shape& shape, std::uint64_t seed);

/// An operand repeats this many random elements, so the host's work does not grow with it. The count is
/// prime, so no tile's rows or columns line up with it.
inline constexpr std::int64_t period = 250007;

struct Sequence {
  std::vector<double> values;  ///< Two for each complex element.
  std::shared_ptr<const std::vector<std::byte>> bytes;
};

/// One period. Floating values lie in [-1, 1]. Integers lie in [2, 253], or in [2, 65533] for u16, so that
/// no result of theirs looks like a poisoned output.
[[nodiscard]] const Sequence& random_sequence(Type type, std::uint64_t seed);

/// Ascending row-major indices into a matrix: its corners, and up to `count` more, half of them on its edges,
/// where partial tiles and borders go wrong.
[[nodiscard]] std::vector<std::int64_t> sample_matrix(std::int64_t rows, std::int64_t columns,
                                                      std::int64_t count);

/// For an output whose elements are sums. The error is the worst at any of `positions`.
[[nodiscard]] Expected expect_sums(const std::vector<std::int64_t>& positions,
                                   const std::function<reference::Sum(std::int64_t)>& sum_at);

}  // namespace troika::compare
