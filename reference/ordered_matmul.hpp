// The order of arithmetic that a reproducible matmul promises. Real is float or double.
#pragma once

#include <complex>
#include <cstdint>
#include <span>

namespace troika::reference {

/// Of row-major a (m, k), b (k, n) and c (m, n).
struct ProductSize {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
};

/// c = alpha * a * b + beta * c.
template <typename Real>
void matmul_in_order(ProductSize size, Real alpha, std::span<const Real> a, std::span<const Real> b,
                     Real beta, std::span<Real> c);

/// The same for complex numbers, each of which is two values.
template <typename Real>
void complex_matmul_in_order(ProductSize size, std::complex<Real> alpha, std::span<const Real> a,
                             std::span<const Real> b, std::complex<Real> beta, std::span<Real> c);

}  // namespace troika::reference
