#pragma once

#include "troika/array.hpp"
#include "troika/filter.hpp"
#include "troika/queue.hpp"
#include "troika/scalar.hpp"

namespace troika {

/// What lies outside the row `a b c d`. The names are scipy.ndimage's.
enum class Border {
  reflect,   ///< d c b a | a b c d | d c b a
  constant,  ///< k k k k | a b c d | k k k k
  nearest,   ///< a a a a | a b c d | d d d d
  mirror,    ///<   d c b | a b c d | c b a
  wrap,      ///< a b c d | a b c d | a b c d
};

/// How the sums are made. Borders, rounding to integers, and the reach of a NaN or an infinity are the same.
enum class ConvolveMethod {
  /// Whichever is estimated to be faster, but direct wherever the FFT's error could drown small pixels.
  automatic,
  direct,  ///< Weight by weight. An output's error is relative to its own terms.
  fft,     ///< Tile by tile. An output's error is relative to the largest pixel of its tile.
};

struct ConvolveOptions {
  Border border = Border::reflect;
  Scalar border_value = 0;  ///< The k of Border::constant.
  bool correlate = false;   ///< Leaves the filter unflipped, as scipy.ndimage.correlate does.
  ConvolveMethod method = ConvolveMethod::automatic;
  /// The same bits on every device. A device that cannot keep to that refuses.
  bool reproducible = false;
};

/// scipy.ndimage.convolve of each channel of `image`, which is (rows, columns), (rows, columns, channels) or
/// (batch, rows, columns, channels), of u8, u16, f32 or f64. The filter may be of any size, larger than the
/// image too. Sums are f32, or f64 for an f64 image.
///
/// `output` has the same shape and type; integers are rounded to nearest even and saturated. It may also be
/// f32 for an integer image. Any views will do, and `output` may overlap `image`.
TROIKA_API void convolve(const Queue& queue, const Array& image, const Filter& filter, const Array& output,
                         const ConvolveOptions& options = {});

}  // namespace troika
