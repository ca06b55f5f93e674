#pragma once

#include <cstdint>
#include <span>

#include "reference/sum.hpp"
#include "troika/convolve.hpp"

namespace troika::reference {

/// Element `index` of scipy.ndimage.convolve, or correlate, of a dense row-major image of shape
/// (rows, columns) or (rows, columns, channels), with numpy.pad's borders however large the filter.
[[nodiscard]] Sum convolve_element(std::span<const float> image, const Shape& shape, const Filter& filter,
                                   const ConvolveOptions& options, std::int64_t index);

}  // namespace troika::reference
