#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "reference/sum.hpp"
#include "troika/convolve.hpp"

namespace troika::reference {

/// Folds an index back over the edges, one crossing at a time, until it is inside. None for the constant.
[[nodiscard]] std::optional<std::int64_t> index_inside(std::int64_t index, std::int64_t size, Border border);

/// scipy.ndimage.convolve, or correlate, of each channel of a dense row-major image, with numpy.pad's borders
/// however large the filter. The shape is (rows, columns), (rows, columns, channels) or (batch, rows,
/// columns, channels).
[[nodiscard]] std::vector<Sum> convolve(std::span<const long double> image, const Shape& shape,
                                        const Filter& filter, const ConvolveOptions& options);

/// Element `index` of the same.
[[nodiscard]] Sum convolve_element(std::span<const float> image, const Shape& shape, const Filter& filter,
                                   const ConvolveOptions& options, std::int64_t index);
[[nodiscard]] Sum convolve_element(std::span<const long double> image, const Shape& shape,
                                   const Filter& filter, const ConvolveOptions& options, std::int64_t index);

}  // namespace troika::reference
