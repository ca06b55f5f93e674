#pragma once

#include <complex>
#include <cstdint>
#include <vector>

#include "troika/shape.hpp"
#include "troika/type.hpp"

namespace troika::reference {

/// A dense row-major array of two or more axes. A complex element is two values.
struct Matrices {
  Shape shape{};
  std::vector<double> values{};
};

/// For each value of an array, a sum and the sum of its terms' magnitudes.
struct Sums {
  Shape shape{};
  std::vector<long double> values{};
  std::vector<double> magnitudes{};
};

/// alpha * a * b + beta * c, where the batches of `a` and `b` broadcast to c's. What a zero scales is not
/// read. The sums have at least 11 bits more than the inputs.
[[nodiscard]] Sums matmul(const Matrices& a, const Matrices& b, const Matrices& c, bool is_complex,
                          std::complex<double> alpha, std::complex<double> beta);

/// How far a result may lie from its sum. With no error allowed, it must be the sum correctly rounded.
struct Tolerance {
  Type result_type = Type::f32;
  double of_magnitude = 0;  ///< Besides one rounding, if the result's type has 16 bits.
};

struct Errors {
  std::int64_t wrong = 0;        ///< How many values are beyond the tolerance.
  std::int64_t first_wrong = 0;  ///< Counted in values, as is the last.
  std::int64_t last_wrong = 0;
  double first_expected = 0;
  double worst = 0;  ///< Like `rms`, of the finite results' errors over their magnitudes.
  double rms = 0;
};

/// Holds a result against sums, which repeat along each axis to cover it.
[[nodiscard]] Errors errors_of(const Matrices& result, const Sums& sums, const Tolerance& tolerance);

}  // namespace troika::reference
