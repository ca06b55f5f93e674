// Roots of unity that have the same bits on every host.
#pragma once

#include <complex>
#include <cstdint>
#include <vector>

namespace troika::kernels::fft_reproducible {

/// The n-th roots of unity. They are worked out to about 100 bits from IEEE double operations alone, since
/// libm and long double differ between hosts.
class RoundedRoots {
 public:
  explicit RoundedRoots(std::int64_t n);

  /// exp(-2 pi i k / n) for 0 <= k < n, with each part rounded to the nearest double.
  [[nodiscard]] std::complex<double> operator[](std::int64_t k) const;

  /// The sum of a double and what its rounding left out.
  struct Wide {
    double high;
    double low;
  };

 private:
  struct Angle {
    Wide cosine;
    Wide sine;
  };

  /// The angle of `parts` n-ths of an eighth of a turn.
  [[nodiscard]] Angle angle_of(std::int64_t parts) const;

  std::int64_t n_;
  int fine_bits_;
  /// Any angle up to an eighth of a turn is the sum of one of each.
  std::vector<Angle> fine_;
  std::vector<Angle> coarse_;
};

}  // namespace troika::kernels::fft_reproducible
