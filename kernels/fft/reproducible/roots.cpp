#include "kernels/fft/reproducible/roots.hpp"

#include <bit>
#include <cmath>

namespace troika::kernels::fft_reproducible {
namespace {

using Wide = RoundedRoots::Wide;

constexpr Wide eighth_turn{0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55};
/// The first term left out of either series is below 2^-110.
constexpr int last_power = 27;

/// For a `low` that is the smaller.
Wide normalized(double high, double low) {
  const double sum = high + low;
  return {sum, low - (sum - high)};
}

Wide operator-(Wide a) { return {-a.high, -a.low}; }

/// For a sum that cancels little.
Wide operator+(Wide a, Wide b) {
  const double sum = a.high + b.high;
  const double from_b = sum - a.high;
  return normalized(sum, ((a.high - (sum - from_b)) + (b.high - from_b)) + (a.low + b.low));
}

Wide operator*(Wide a, Wide b) {
  const double product = a.high * b.high;
  return normalized(product, std::fma(a.high, b.high, -product) + (a.high * b.low + a.low * b.high));
}

Wide operator/(Wide a, double b) {
  const double quotient = a.high / b;
  return normalized(quotient, (std::fma(-quotient, b, a.high) + a.low) / b);
}

/// Taylor's series from `power` down by twos, in Horner's form: the cosine, or the sine over the angle.
Wide series(Wide square, int power) {
  constexpr Wide one{1, 0};
  Wide sum = one;
  for (; power > 1; power -= 2) sum = one + -(sum * square / (power * (power - 1)));
  return sum;
}

}  // namespace

RoundedRoots::RoundedRoots(std::int64_t n)
    : n_{n}, fine_bits_{static_cast<int>(std::bit_width(static_cast<std::uint64_t>(n))) / 2} {
  const std::int64_t step = std::int64_t{1} << fine_bits_;
  for (std::int64_t parts = 0; parts < step; ++parts) fine_.push_back(angle_of(parts));
  for (std::int64_t parts = 0; parts <= n; parts += step) coarse_.push_back(angle_of(parts));
}

RoundedRoots::Angle RoundedRoots::angle_of(std::int64_t parts) const {
  const Wide angle = eighth_turn * Wide{static_cast<double>(parts), 0} / static_cast<double>(n_);
  return {series(angle * angle, last_power - 1), angle * series(angle * angle, last_power)};
}

std::complex<double> RoundedRoots::operator[](std::int64_t k) const {
  // The angle from the nearest axis is found in integers, so every symmetry holds exactly.
  const std::int64_t eighths = 8 * k / n_;
  const bool is_before_axis = eighths % 2 == 1;
  const std::int64_t parts = is_before_axis ? n_ - 8 * k % n_ : 8 * k % n_;
  const Angle& a = coarse_[parts >> fine_bits_];
  const Angle& b = fine_[parts & (std::ssize(fine_) - 1)];
  const double cosine = (a.cosine * b.cosine + -(a.sine * b.sine)).high;
  const double sine = (a.sine * b.cosine + a.cosine * b.sine).high;

  std::complex<double> root{cosine, is_before_axis ? sine : -sine};
  for (std::int64_t axis = 0; axis < (eighths + 1) / 2; ++axis) root = {root.imag(), -root.real()};
  return root;
}

}  // namespace troika::kernels::fft_reproducible
