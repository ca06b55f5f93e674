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

struct ConvolveOptions {
  Border border = Border::reflect;
  Scalar border_value = 0;  ///< The k of Border::constant.
  bool correlate = false;   ///< Leaves the filter unflipped, as scipy.ndimage.correlate does.
};

/// scipy.ndimage.convolve of an f32 image, (rows, columns) or (rows, columns, channels), each channel on its
/// own. The filter may be of any size, larger than the image too. `output` is f32 of the same shape.
/// Any views will do, and `output` may overlap `image`.
TROIKA_API void convolve(const Queue& queue, const Array& image, const Filter& filter, const Array& output,
                         const ConvolveOptions& options = {});

}  // namespace troika
