#include "reference/matmul.hpp"

#include <algorithm>
#include <cmath>

#include "reference/formats.hpp"
#include "reference/strided.hpp"

namespace troika::reference {
namespace {

/// Which of the operand's matrices meets matrix `index` of a result of shape `result`.
std::int64_t matrix_for(const Shape& operand, const Shape& result, std::int64_t index) {
  std::int64_t matrix = 0;
  std::int64_t stride = 1;
  for (int axis = -3; axis >= -operand.rank(); --axis) {
    matrix += index % result[axis] % operand[axis] * stride;
    index /= result[axis];
    stride *= operand[axis];
  }
  return matrix;
}

/// A complex product is the real product of `a`, read as (m, 2k), and this (2k, 2n) matrix.
Matrices as_real_factor(const Matrices& b) {
  const std::int64_t n = b.shape[-1];
  Matrices real{b.shape, std::vector<double>(2 * b.values.size())};
  for (std::int64_t at = 0; at < b.shape.size(); ++at) {
    double* upper = &real.values[at / n * 4 * n + at % n * 2];
    double* lower = upper + 2 * n;
    upper[0] = lower[1] = b.values[2 * at];
    upper[1] = b.values[2 * at + 1];
    lower[0] = -upper[1];
  }
  return real;
}

template <typename Real>
Sums multiply(const Matrices& a, const Matrices& b, const Shape& shape, int parts) {
  const std::int64_t m = shape[-2];
  const std::int64_t n = shape[-1] * parts;
  const std::int64_t k = a.shape[-1] * parts;
  std::vector<Real> values(shape.size() * parts);
  std::vector<double> magnitudes(values.size());
  for (std::int64_t row = 0; row * n < std::ssize(values); ++row) {
    const double* left = a.values.data() + (matrix_for(a.shape, shape, row / m) * m + row % m) * k;
    const double* right = b.values.data() + matrix_for(b.shape, shape, row / m) * k * n;
    for (std::int64_t step = 0; step < k; ++step) {
      const double factor = left[step];
      for (std::int64_t column = 0; column < n; ++column) {
        values[row * n + column] += static_cast<Real>(factor) * right[step * n + column];
        magnitudes[row * n + column] += std::abs(factor * right[step * n + column]);
      }
    }
  }
  return {shape, {values.begin(), values.end()}, std::move(magnitudes)};
}

bool fits_f32(const Matrices& matrices) {
  return std::ranges::all_of(
      matrices.values, [](double value) { return static_cast<float>(value) == value || std::isnan(value); });
}

/// Adds `factor` times each element of `terms`.
void add_scaled(std::complex<double> factor, const Sums& terms, bool is_complex, Sums& sums) {
  for (std::size_t i = 0; i < sums.values.size(); ++i) {
    sums.values[i] += factor.real() * terms.values[i];
    sums.magnitudes[i] += std::abs(factor.real()) * terms.magnitudes[i];
    if (!is_complex) continue;
    sums.values[i] += (i % 2 == 0 ? -factor.imag() : factor.imag()) * terms.values[i ^ 1];
    sums.magnitudes[i] += std::abs(factor.imag()) * terms.magnitudes[i ^ 1];
  }
}

}  // namespace

Sums matmul(const Matrices& a, const Matrices& b, const Matrices& c, bool is_complex,
            std::complex<double> alpha, std::complex<double> beta) {
  const int parts = is_complex ? 2 : 1;
  const auto count = static_cast<std::size_t>(c.shape.size() * parts);
  Sums sums{c.shape, std::vector<long double>(count), std::vector<double>(count)};
  if (alpha != 0.0 && a.shape[-1] > 0) {
    const auto in_enough_bits = fits_f32(a) && fits_f32(b) ? multiply<double> : multiply<long double>;
    add_scaled(alpha, in_enough_bits(a, is_complex ? as_real_factor(b) : b, c.shape, parts), is_complex,
               sums);
  }
  if (beta != 0.0) {
    Sums old{c.shape, {c.values.begin(), c.values.end()}, c.values};
    for (double& magnitude : old.magnitudes) magnitude = std::abs(magnitude);
    add_scaled(beta, old, is_complex, sums);
  }
  return sums;
}

Errors errors_of(const Matrices& result, const Sums& sums, const Tolerance& tolerance) {
  const Type type = tolerance.result_type;
  const int parts = is_complex(type) ? 2 : 1;
  const double rounding = size_of(type) == 2 ? roundoff_of(type) : 0;
  const double least_normal = least_normal_of(type);
  Errors errors;
  double squares = 0;
  const auto judge = [&](std::int64_t at, long double sum, double magnitude) {
    const double value = result.values[at];
    const double rounded = round_to(type, static_cast<double>(sum));
    bool is_right = value == rounded || (std::isnan(value) && std::isnan(rounded));
    if (std::isfinite(value) && std::isfinite(rounded) && magnitude > 0) {
      const auto error = static_cast<double>(std::abs(value - sum));
      errors.worst = std::max(errors.worst, error / magnitude);
      squares += (error / magnitude) * (error / magnitude);
      is_right |=
          tolerance.of_magnitude > 0 &&
          error <= tolerance.of_magnitude * magnitude + rounding * std::max(std::abs(value), least_normal);
    }
    if (is_right) return;
    errors.last_wrong = at;
    if (errors.wrong++ > 0) return;
    errors.first_wrong = at;
    errors.first_expected = rounded;
  };
  for_each_element({result.shape, Strides::row_major(result.shape)}, sums.shape,
                   [&](std::int64_t position, std::int64_t index) {
                     for (int part = 0; part < parts; ++part) {
                       judge(position * parts + part, sums.values[index * parts + part],
                             sums.magnitudes[index * parts + part]);
                     }
                   });
  errors.rms = std::sqrt(squares / static_cast<double>(std::max<std::size_t>(result.values.size(), 1)));
  return errors;
}

}  // namespace troika::reference
