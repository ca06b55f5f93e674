#pragma once

#include <optional>

#include "kernels/reduce/problem.hpp"

namespace troika::kernels {

/// The layout of `problem`'s arrays, for a reduction along `axis`, which is not negative, or of everything.
[[nodiscard]] ReduceLayout lay_out(const ReduceProblem& problem, std::optional<int> axis);

}  // namespace troika::kernels
