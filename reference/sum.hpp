#pragma once

#include <cmath>

/// Plain, slow, high-precision statements of each operation. They share no code with the kernels.
namespace troika::reference {

/// A sum in extended precision, with the sum of its terms' magnitudes, to which rounding errors scale.
struct Sum {
  long double value = 0;
  long double magnitude = 0;

  void add(long double term) {
    value += term;
    magnitude += std::abs(term);
  }

  /// |result - value| / magnitude. It is 0 where both are the same infinity or both NaN, and infinite where
  /// only one is not finite.
  [[nodiscard]] double error_of(long double result) const {
    if (result == value || (std::isnan(result) && std::isnan(value))) return 0;
    if (!std::isfinite(result) || !std::isfinite(value)) return INFINITY;
    return static_cast<double>(std::abs(result - value) / magnitude);
  }
};

}  // namespace troika::reference
