#include "reference/convolve.hpp"

#include <algorithm>
#include <optional>

namespace troika::reference {
namespace {

/// Folds an index back over the edges, one crossing at a time, until it is inside.
std::optional<std::int64_t> inside(std::int64_t index, std::int64_t size, Border border) {
  while (index < 0 || index >= size) {
    switch (border) {
      case Border::constant: return std::nullopt;
      case Border::nearest: return std::clamp<std::int64_t>(index, 0, size - 1);
      case Border::reflect: index = index < 0 ? -1 - index : 2 * size - 1 - index; break;
      case Border::mirror: index = size == 1 ? 0 : index < 0 ? -index : 2 * size - 2 - index; break;
      case Border::wrap: index += index < 0 ? size : -size; break;
    }
  }
  return index;
}

}  // namespace

Sum convolve_element(std::span<const float> image, const Shape& shape, const Filter& filter,
                     const ConvolveOptions& options, std::int64_t index) {
  const std::int64_t width = shape[1];
  const std::int64_t channels = shape.rank() == 3 ? shape[2] : 1;
  const std::int64_t pixel = index / channels;
  const std::int64_t rows = filter.shape()[0];
  const std::int64_t columns = filter.shape()[1];
  const std::span<const double> weights = filter.weights();
  const std::int64_t direction = options.correlate ? 1 : -1;

  Sum sum;
  for (std::int64_t j = 0; j < rows; ++j) {
    const auto y = inside(pixel / width + direction * (j - rows / 2), shape[0], options.border);
    for (std::int64_t i = 0; i < columns; ++i) {
      const auto x = inside(pixel % width + direction * (i - columns / 2), width, options.border);
      const long double value =
          y && x ? image[(*y * width + *x) * channels + index % channels] : options.border_value.real();
      sum.add(weights[j * columns + i] * value);
    }
  }
  return sum;
}

}  // namespace troika::reference
