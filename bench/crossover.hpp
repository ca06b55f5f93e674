// Convolutions by both methods, which show from what size of filter the FFT is the faster.
#pragma once

#include <string>
#include <vector>

#include "bench/suite.hpp"

namespace troika::bench {

[[nodiscard]] std::vector<Entry> crossover_cases();

/// A table of each method's time, and the crossovers, for those of the cases that have been timed.
[[nodiscard]] std::string crossover_summary();

}  // namespace troika::bench
