// Seeded inputs, and seeded choices of which outputs to hold against the reference.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "bench/compare/case.hpp"
#include "reference/sum.hpp"

namespace troika::compare {

/// f32 or c32 values spread over [-1, 1). Inputs of one size and seed share their memory.
[[nodiscard]] Input random_input(Type type, const Shape& shape, std::uint64_t seed);

/// Ascending row-major indices into a matrix: its corners, and up to `count` more, half of them on its edges,
/// where partial tiles and borders go wrong.
[[nodiscard]] std::vector<std::int64_t> sample_matrix(std::int64_t rows, std::int64_t columns,
                                                      std::int64_t count);

/// For an output whose elements are sums. The error is the worst at any of `positions`.
[[nodiscard]] Expected expect_sums(const std::vector<std::int64_t>& positions,
                                   const std::function<reference::Sum(std::int64_t)>& sum_at);

}  // namespace troika::compare
