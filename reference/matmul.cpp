#include "reference/matmul.hpp"

namespace troika::reference {

Sum matmul_entry(std::span<const float> a, std::span<const float> b, std::int64_t n, std::int64_t k,
                 std::int64_t row, std::int64_t column) {
  Sum entry;
  for (std::int64_t i = 0; i < k; ++i)
    entry.add(static_cast<long double>(a[row * k + i]) * b[i * n + column]);
  return entry;
}

}  // namespace troika::reference
