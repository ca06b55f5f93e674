#pragma once

#include <complex>
#include <span>
#include <vector>

#include "troika/fft.hpp"

namespace troika::reference {

using Complex = std::complex<long double>;

/// numpy.fft.fftn or ifftn of dense row-major data, over axes whose lengths are powers of two.
[[nodiscard]] std::vector<Complex> fft(std::span<const std::complex<float>> input, const Shape& shape,
                                       const FftOptions& options = {});

/// |result - expected| / |expected| in the 2-norm; infinite if `result` holds a NaN.
[[nodiscard]] double relative_error(std::span<const std::complex<float>> result,
                                    std::span<const Complex> expected);

}  // namespace troika::reference
