#pragma once

#include <optional>

#include "kernels/reduce/problem.hpp"

namespace troika::kernels {

/// The layout of `problem`'s arrays, for a reduction along `axis`, which is not negative, or of everything.
[[nodiscard]] ReduceLayout lay_out(const ReduceProblem& problem, std::optional<int> axis);

/// Whether lines lie closer to each other than a line's values do.
[[nodiscard]] bool lines_interleave(const ReduceLayout& layout);

/// The layout of a launch that merges `parts` partial results of each line, which lie at these steps in a
/// buffer of their own.
[[nodiscard]] ReduceLayout layout_of_parts(ReduceLayout layout, std::int64_t parts, std::int64_t line_step,
                                           std::int64_t part_step);

}  // namespace troika::kernels
