#include "reference/ordered_matmul.hpp"

#include <cmath>

namespace troika::reference {
namespace {

/// Row i of `a` times column j of `b`, whose elements lie `step` values apart.
template <typename Real>
Real chain(ProductSize size, const Real* a, const Real* b, std::int64_t i, std::int64_t j, int step) {
  Real sum = 0;
  for (std::int64_t p = 0; p < size.k; ++p) {
    sum = std::fma(a[(i * size.k + p) * step], b[(p * size.n + j) * step], sum);
  }
  return sum;
}

/// A part of `factor` that is 0 contributes no term.
template <typename Real>
std::complex<Real> scaled(std::complex<Real> factor, Real real, Real imag) {
  if (factor.imag() == 0) return {factor.real() * real, factor.real() * imag};
  if (factor.real() == 0) return {-factor.imag() * imag, factor.imag() * real};
  return {factor.real() * real - factor.imag() * imag, factor.real() * imag + factor.imag() * real};
}

}  // namespace

template <typename Real>
void matmul_in_order(ProductSize size, Real alpha, std::span<const Real> a, std::span<const Real> b,
                     Real beta, std::span<Real> c) {
  const bool is_empty = alpha == 0 || size.k == 0;
  const Real scale = is_empty ? 0 : alpha;
  for (std::int64_t i = 0; i < size.m; ++i) {
    for (std::int64_t j = 0; j < size.n; ++j) {
      const Real sum = is_empty ? 0 : chain(size, a.data(), b.data(), i, j, 1);
      Real& entry = c[i * size.n + j];
      entry = beta == 0 ? scale * sum : std::fma(scale, sum, beta * entry);
    }
  }
}

template <typename Real>
void complex_matmul_in_order(ProductSize size, std::complex<Real> alpha, std::span<const Real> a,
                             std::span<const Real> b, std::complex<Real> beta, std::span<Real> c) {
  for (std::int64_t i = 0; i < size.m; ++i) {
    for (std::int64_t j = 0; j < size.n; ++j) {
      const auto sum = [&](int part_of_a, int part_of_b) {
        return chain(size, &a[part_of_a], &b[part_of_b], i, j, 2);
      };
      Real* const entry = &c[2 * (i * size.n + j)];
      std::complex<Real> value = 0;
      if (alpha != Real{0} && size.k > 0) value = scaled(alpha, sum(0, 0) - sum(1, 1), sum(0, 1) + sum(1, 0));
      if (beta != Real{0}) value += scaled(beta, entry[0], entry[1]);
      entry[0] = value.real();
      entry[1] = value.imag();
    }
  }
}

template void matmul_in_order(ProductSize, float, std::span<const float>, std::span<const float>, float,
                              std::span<float>);
template void matmul_in_order(ProductSize, double, std::span<const double>, std::span<const double>, double,
                              std::span<double>);
template void complex_matmul_in_order(ProductSize, std::complex<float>, std::span<const float>,
                                      std::span<const float>, std::complex<float>, std::span<float>);
template void complex_matmul_in_order(ProductSize, std::complex<double>, std::span<const double>,
                                      std::span<const double>, std::complex<double>, std::span<double>);

}  // namespace troika::reference
