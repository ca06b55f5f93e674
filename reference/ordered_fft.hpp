// The order of arithmetic of fft and spectral_filter in reproducible mode, as plain scalar code. Real is
// float or double, and a complex number is two values. The arguments are otherwise those of fft.hpp.
#pragma once

#include <complex>
#include <cstdint>
#include <vector>

#include "troika/fft.hpp"

namespace troika::reference {

/// exp(-2 pi i k / n), each part rounded to the nearest double.
[[nodiscard]] std::complex<double> rounded_root(std::int64_t k, std::int64_t n);

template <typename Real>
[[nodiscard]] std::vector<Real> fft_in_order(Type type, const std::vector<Real>& input, const Shape& shape,
                                             const FftOptions& options = {});

template <typename Real>
[[nodiscard]] std::vector<Real> filter_in_order(Type type, const std::vector<Real>& input, const Shape& shape,
                                                const std::vector<Real>& response,
                                                const std::vector<int>& axes = {});

}  // namespace troika::reference
