#include "reference/reduce.hpp"

#include <algorithm>

namespace troika::reference {

Sum reduce(std::span<const float> values, ReduceOp op) {
  Sum result;
  if (op == ReduceOp::sum) {
    for (const float value : values) result.add(value);
  } else if (std::ranges::any_of(values, [](float value) { return std::isnan(value); })) {
    result.value = NAN;
  } else {
    result.value = op == ReduceOp::min ? std::ranges::min(values) : std::ranges::max(values);
  }
  return result;
}

}  // namespace troika::reference
