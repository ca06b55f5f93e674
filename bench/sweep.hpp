// Matmuls and FFTs of random sizes, which show whether the speed holds away from the standard suite's.
#pragma once

#include <string>
#include <vector>

#include "bench/suite.hpp"

namespace troika::bench {

/// The sweep's cases. They are the same on every platform.
[[nodiscard]] std::vector<Entry> sweep_cases();

/// A table of Troika's speed over each peer's, for those of the cases that have been timed.
[[nodiscard]] std::string sweep_summary();

}  // namespace troika::bench
