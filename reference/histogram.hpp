#pragma once

#include <span>

#include "reference/numbers.hpp"

namespace troika::reference {

/// numpy.histogram_bin_edges for values of `type`, with a range that is given.
[[nodiscard]] Numbers equal_edges(Type type, double low, double high, std::int64_t bins);

/// numpy.histogram between edges that never fall.
[[nodiscard]] Numbers histogram(std::span<const long double> values, std::span<const long double> edges);

}  // namespace troika::reference
