// Running cases on devices.
#pragma once

#include <vector>

#include "bench/compare/case.hpp"

namespace troika::compare {

/// As Suite::run.
[[nodiscard]] Report run_cases(const std::vector<Case>& cases, const Options& options);

/// A comparison of this case, without results.
[[nodiscard]] Comparison comparison_of(const Case& subject);

}  // namespace troika::compare
