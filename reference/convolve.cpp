#include "reference/convolve.hpp"

#include <algorithm>

namespace troika::reference {

std::optional<std::int64_t> index_inside(std::int64_t index, std::int64_t size, Border border) {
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

namespace {

template <typename T>
Sum element_of(std::span<const T> images, const Shape& shape, const Filter& filter,
               const ConvolveOptions& options, std::int64_t index) {
  const int row_axis = shape.rank() == 4 ? 1 : 0;
  const std::int64_t height = shape[row_axis];
  const std::int64_t width = shape[row_axis + 1];
  const std::int64_t channels = shape.rank() == 2 ? 1 : shape[-1];
  const std::int64_t pixel = index / channels % (height * width);
  const T* plane = &images[index - pixel * channels];
  const std::int64_t rows = filter.shape()[0];
  const std::int64_t columns = filter.shape()[1];
  const std::span<const double> weights = filter.weights();
  const std::int64_t direction = options.correlate ? 1 : -1;

  Sum sum;
  for (std::int64_t j = 0; j < rows; ++j) {
    const auto y = index_inside(pixel / width + direction * (j - rows / 2), height, options.border);
    for (std::int64_t i = 0; i < columns; ++i) {
      const auto x = index_inside(pixel % width + direction * (i - columns / 2), width, options.border);
      const long double value = y && x ? plane[(*y * width + *x) * channels] : options.border_value.real();
      sum.add(weights[j * columns + i] * value);
    }
  }
  return sum;
}

}  // namespace

std::vector<Sum> convolve(std::span<const long double> image, const Shape& shape, const Filter& filter,
                          const ConvolveOptions& options) {
  std::vector<Sum> sums(image.size());
  for (std::int64_t i = 0; i < std::ssize(sums); ++i) sums[i] = element_of(image, shape, filter, options, i);
  return sums;
}

Sum convolve_element(std::span<const float> image, const Shape& shape, const Filter& filter,
                     const ConvolveOptions& options, std::int64_t index) {
  return element_of(image, shape, filter, options, index);
}

Sum convolve_element(std::span<const long double> image, const Shape& shape, const Filter& filter,
                     const ConvolveOptions& options, std::int64_t index) {
  return element_of(image, shape, filter, options, index);
}

}  // namespace troika::reference
