#pragma once

#include <cstdint>
#include <span>

#include "reference/sum.hpp"

namespace troika::reference {

/// Entry (row, column) of the product of dense row-major matrices a (m, k) and b (k, n).
[[nodiscard]] Sum matmul_entry(std::span<const float> a, std::span<const float> b, std::int64_t n,
                               std::int64_t k, std::int64_t row, std::int64_t column);

}  // namespace troika::reference
