#include "reference/fft.hpp"

#include <cmath>
#include <numbers>

namespace troika::reference {
namespace {

/// Cooley and Tukey's recursion. `roots` are the whole transform's, and this level uses every `step`-th.
void transform(const Complex* input, std::size_t stride, std::span<Complex> output,
               const std::vector<Complex>& roots, std::size_t step) {
  const std::size_t half = output.size() / 2;
  if (half == 0) {
    output[0] = *input;
    return;
  }
  transform(input, 2 * stride, output.first(half), roots, 2 * step);
  transform(input + stride, 2 * stride, output.last(half), roots, 2 * step);
  for (std::size_t k = 0; k < half; ++k) {
    const Complex even = output[k];
    const Complex odd = output[half + k] * roots[k * step];
    output[k] = even + odd;
    output[half + k] = even - odd;
  }
}

void transform_axis(std::vector<Complex>& data, std::size_t length, std::size_t stride, bool inverse) {
  const auto n = static_cast<long double>(length);
  std::vector<Complex> roots(length / 2);
  for (std::size_t k = 0; k < roots.size(); ++k) {
    roots[k] = std::polar(
        1.0L, (inverse ? 2 : -2) * std::numbers::pi_v<long double> * static_cast<long double>(k) / n);
  }
  std::vector<Complex> line(length);
  for (std::size_t index = 0; index < data.size() / length; ++index) {
    Complex* first = &data[index / stride * stride * length + index % stride];
    transform(first, stride, line, roots, 1);
    for (std::size_t k = 0; k < length; ++k) first[k * stride] = inverse ? line[k] / n : line[k];
  }
}

}  // namespace

std::vector<Complex> fft(std::span<const std::complex<float>> input, const Shape& shape,
                         const FftOptions& options) {
  std::vector<Complex> data(input.begin(), input.end());
  for (const int axis : options.axes.empty() ? std::vector{-1} : options.axes) {
    transform_axis(data, shape[axis], Strides::row_major(shape)[axis], options.inverse);
  }
  return data;
}

std::vector<Complex> fft_line(std::span<const std::complex<float>> input, const Shape& shape,
                              std::int64_t line) {
  // The other axes are summed by the definition, which leaves one line to transform.
  const std::int64_t length = shape[-1];
  std::vector<std::complex<double>> sum(length);
  for (std::int64_t row = 0; row < shape.size() / length; ++row) {
    double turns = 0;
    std::int64_t stride = 1;
    for (int axis = shape.rank() - 2; axis >= 0; --axis) {
      const std::int64_t n = shape[axis];
      turns += static_cast<double>((row / stride % n) * (line / stride % n) % n) / static_cast<double>(n);
      stride *= n;
    }
    const std::complex<double> root = std::polar(1.0, -2 * std::numbers::pi * turns);
    for (std::int64_t i = 0; i < length; ++i) sum[i] += root * std::complex<double>{input[row * length + i]};
  }
  std::vector<Complex> data(sum.begin(), sum.end());
  transform_axis(data, length, 1, false);
  return data;
}

double relative_error(std::span<const std::complex<float>> result, std::span<const Complex> expected) {
  long double error = 0;
  long double size = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    error += std::norm(Complex{result[i]} - expected[i]);
    size += std::norm(expected[i]);
  }
  if (std::isnan(error)) return INFINITY;
  return error == 0 ? 0 : static_cast<double>(std::sqrt(error / size));
}

}  // namespace troika::reference
