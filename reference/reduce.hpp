#pragma once

#include <span>

#include "reference/sum.hpp"
#include "troika/reduce.hpp"

namespace troika::reference {

/// NumPy's sum, min or max. A min or max has magnitude 0, so that any error in it is infinite.
[[nodiscard]] Sum reduce(std::span<const float> values, ReduceOp op);

}  // namespace troika::reference
