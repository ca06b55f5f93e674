#pragma once

#include <complex>
#include <cstdint>
#include <span>
#include <vector>

#include "troika/fft.hpp"

namespace troika::reference {

using Complex = std::complex<long double>;

/// numpy.fft.fftn or ifftn of dense row-major data, over axes whose lengths are powers of two.
[[nodiscard]] std::vector<Complex> fft(std::span<const std::complex<float>> input, const Shape& shape,
                                       const FftOptions& options = {});

/// Line `line`, along the last axis, of the forward transform over every axis. It costs one pass over
/// `input`, so it can sample a transform that is too large to compute whole.
[[nodiscard]] std::vector<Complex> fft_line(std::span<const std::complex<float>> input, const Shape& shape,
                                            std::int64_t line);

/// |result - expected| / |expected| in the 2-norm; infinite if `result` holds a NaN.
[[nodiscard]] double relative_error(std::span<const std::complex<float>> result,
                                    std::span<const Complex> expected);

}  // namespace troika::reference
