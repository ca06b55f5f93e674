// Matmuls of random shapes, which show whether the speed holds away from the standard suite's sizes.
#pragma once

#include <string>
#include <vector>

namespace troika::bench {

/// The sweep's cases, as KERNEL/CASE. They are the same on every platform.
[[nodiscard]] std::vector<std::string> sweep_cases();

/// A table of Troika's speed over each peer's, for those of the cases that have been timed.
[[nodiscard]] std::string sweep_summary();

}  // namespace troika::bench
