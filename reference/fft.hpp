// Fourier transforms of any length, of dense row-major data. As in FftPlan, `type` and `shape` are the
// signal's. Of `type` it matters only whether it is real.
#pragma once

#include <complex>
#include <cstdint>
#include <span>
#include <vector>

#include "reference/numbers.hpp"
#include "troika/fft.hpp"

namespace troika::reference {

using Complex = std::complex<long double>;

/// The signal's shape, but a real signal's is halved along the last of `axes`.
[[nodiscard]] Shape spectrum_shape(Type type, const Shape& shape, const std::vector<int>& axes = {});

/// numpy.fft.fftn, ifftn, rfftn or irfftn.
[[nodiscard]] Numbers fft(Type type, std::span<const long double> input, const Shape& shape,
                          const FftOptions& options = {});
[[nodiscard]] std::vector<Complex> fft(std::span<const std::complex<float>> input, const Shape& shape,
                                       const FftOptions& options = {});

/// `response` is real or complex, and has the spectrum's shape.
[[nodiscard]] Numbers spectral_filter(Type type, std::span<const long double> input, const Shape& shape,
                                      std::span<const long double> response,
                                      const std::vector<int>& axes = {});

/// Line `line`, along the last axis, of the forward transform over every axis. It costs one pass over
/// `input`, so it can sample a transform that is too large to compute whole.
[[nodiscard]] Numbers fft_line(Type type, std::span<const float> input, const Shape& shape,
                               std::int64_t line);

/// |result - expected| / |expected| in the 2-norm; infinite if `result` holds a NaN or has another size.
[[nodiscard]] double relative_error(std::span<const long double> result,
                                    std::span<const long double> expected);
[[nodiscard]] double relative_error(std::span<const std::complex<float>> result,
                                    std::span<const Complex> expected);

/// The relative error that Troika's transform of random data may have: 2 u sqrt(log2(2 n)) for n points in
/// all and the roundoff u, and half as much again if a length has a prime factor above 7.
[[nodiscard]] double fft_error_bound(Type type, const Shape& shape, const std::vector<int>& axes = {});

/// A filter is two transforms, whose errors add as squares, and a product.
inline constexpr double filter_errors = 1.5;

}  // namespace troika::reference
