#include "reference/fft.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <utility>

#include "reference/formats.hpp"

namespace troika::reference {
namespace {

using Values = std::vector<Complex>;

/// A length with a greater prime factor is cheaper as a convolution.
constexpr std::int64_t greatest_radix = 31;

bool is_smooth(std::int64_t length, std::int64_t greatest_factor) {
  for (std::int64_t factor = 2; factor <= greatest_factor; ++factor) {
    while (length % factor == 0) length /= factor;
  }
  return length == 1;
}

/// exp(-2 pi i k / n), from the nearest quarter turn. Sines of small angles are quicker and more accurate.
Complex root(std::int64_t k, std::int64_t n) {
  constexpr std::array<Complex, 4> axes{{{1, 0}, {0, -1}, {-1, 0}, {0, 1}}};
  const std::int64_t quarters = (4 * k + n / 2) / n;
  return axes[quarters % 4] *
         std::polar(1.0L, std::numbers::pi_v<long double> * (quarters * n - 4 * k) / (2 * n));
}

/// Cooley and Tukey's recursion. `roots` are the whole transform's, and this level uses every `step`-th of
/// them and of `input`.
void split(const Complex* input, std::span<Complex> output, const Values& roots, std::size_t step) {
  if (output.size() <= 2) {
    output[0] = output.size() == 1 ? input[0] : input[0] + input[step];
    if (output.size() == 2) output[1] = input[0] - input[step];
    return;
  }
  std::size_t radix = 2;
  while (output.size() % radix != 0) ++radix;
  const std::size_t part = output.size() / radix;
  for (std::size_t r = 0; r < radix; ++r) {
    split(input + r * step, output.subspan(r * part, part), roots, radix * step);
  }
  if (radix == 2) {
    for (std::size_t k = 0; k < part; ++k) {
      const Complex odd = output[part + k] * roots[k * step];
      output[part + k] = output[k] - odd;
      output[k] += odd;
    }
    return;
  }
  std::array<Complex, greatest_radix> terms;
  for (std::size_t k = 0; k < part; ++k) {
    for (std::size_t r = 0; r < radix; ++r) terms[r] = output[r * part + k] * roots[r * k * step];
    for (std::size_t q = 0; q < radix; ++q) {
      Complex sum = terms[0];
      for (std::size_t r = 1; r < radix; ++r) sum += terms[r] * roots[r * q % radix * part * step];
      output[q * part + k] = sum;
    }
  }
}

/// The forward transform of one length. One with a large prime factor is Bluestein's convolution, by
/// jk = (j^2 + k^2 - (k - j)^2) / 2.
class Transform {
 public:
  explicit Transform(std::int64_t length) {
    const bool splits = is_smooth(length, greatest_radix);
    const auto size = splits ? length : static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(2 * length));
    roots_.resize(size, 1);
    for (std::int64_t k = 1; k < size; ++k) {
      roots_[k] = 2 * k <= size ? root(k, size) : std::conj(roots_[size - k]);
    }
    if (splits) return;
    Values wrapped(size);
    for (std::int64_t j = 0; j < length; ++j) {
      chirp_.push_back(root(j * j, 2 * length));
      wrapped[j] = wrapped[(size - j) % size] = std::conj(chirp_[j]) / static_cast<long double>(size);
    }
    response_ = by_splitting(wrapped);
  }

  Values operator()(Values line) const {
    if (chirp_.empty()) return by_splitting(line);
    Values padded(roots_.size());
    std::ranges::transform(line, chirp_, padded.begin(), std::multiplies{});
    padded = by_splitting(padded);
    std::ranges::transform(padded, response_, padded.begin(), std::multiplies{});
    padded = by_splitting(padded);
    // That was a forward transform in place of an inverse, so it is reversed.
    for (std::size_t k = 0; k < line.size(); ++k)
      line[k] = chirp_[k] * padded[k == 0 ? 0 : padded.size() - k];
    return line;
  }

 private:
  [[nodiscard]] Values by_splitting(const Values& line) const {
    Values result(line.size());
    split(line.data(), result, roots_, 1);
    return result;
  }

  Values roots_;
  Values chirp_;
  Values response_;
};

/// Tables cost about as much as a line, and calls in a row mostly have one length.
const Transform& transform_of(std::int64_t length) {
  thread_local std::pair<std::int64_t, Transform> last{1, Transform{1}};
  if (last.first != length) last = {length, Transform{length}};
  return last.second;
}

/// Transforms one axis, unscaled, from shape `from` to shape `to`. If that grows, its lines are half spectra.
Values transform_axis(const Values& data, const Shape& from, const Shape& to, int axis, bool inverse) {
  const std::int64_t given = from[axis];
  const std::int64_t kept = to[axis];
  const std::int64_t length = std::max(given, kept);
  const std::int64_t stride = Strides::row_major(from)[axis];
  const Transform& transform = transform_of(length);
  Values result(to.size());
  Values line(length);
  for (std::int64_t index = 0; index < from.size() / given; ++index) {
    const Complex* source = &data[index / stride * stride * given + index % stride];
    for (std::int64_t j = 0; j < length; ++j)
      line[j] = j < given ? source[j * stride] : conj(line[length - j]);
    line = transform(std::move(line));
    if (inverse) std::reverse(line.begin() + 1, line.end());
    Complex* target = &result[index / stride * stride * kept + index % stride];
    for (std::int64_t k = 0; k < kept; ++k) target[k * stride] = line[k];
  }
  return result;
}

std::vector<int> or_last(const std::vector<int>& axes) { return axes.empty() ? std::vector{-1} : axes; }

std::int64_t points_in(const Shape& shape, const std::vector<int>& axes) {
  std::int64_t points = 1;
  for (const int axis : or_last(axes)) points *= shape[axis];
  return points;
}

/// The axis that may be halved goes first, or last in an inverse. A real signal is the real part of the
/// result, to which the imaginary parts of the first and the middle frequency add nothing.
Values transform_all(Values data, const Shape& signal, const Shape& spectrum, const FftOptions& options) {
  std::vector<int> axes = or_last(options.axes);
  const int halved = axes.back();
  axes.pop_back();
  if (!options.inverse) data = transform_axis(data, signal, spectrum, halved, false);
  for (const int axis : axes) data = transform_axis(data, spectrum, spectrum, axis, options.inverse);
  if (options.inverse) data = transform_axis(data, spectrum, signal, halved, true);

  long double divisor = points_in(signal, options.axes);
  if (options.norm == FftNorm::ortho) {
    divisor = std::sqrt(divisor);
  } else if (options.inverse != (options.norm == FftNorm::backward)) {
    return data;
  }
  for (Complex& value : data) value /= divisor;
  return data;
}

Values to_values(std::span<const long double> numbers, bool are_pairs) {
  if (!are_pairs) return {numbers.begin(), numbers.end()};
  Values values(numbers.size() / 2);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = {numbers[2 * i], numbers[2 * i + 1]};
  return values;
}

Numbers to_parts(std::span<const Complex> values, bool as_pairs) {
  Numbers numbers;
  numbers.reserve(values.size() * (as_pairs ? 2 : 1));
  for (const Complex& value : values) {
    numbers.push_back(value.real());
    if (as_pairs) numbers.push_back(value.imag());
  }
  return numbers;
}

}  // namespace

Shape spectrum_shape(Type type, const Shape& shape, const std::vector<int>& axes) {
  if (is_complex(type)) return shape;
  std::vector<std::int64_t> extents(shape.begin(), shape.end());
  std::int64_t& halved = extents[(or_last(axes).back() + shape.rank()) % shape.rank()];
  halved = halved / 2 + 1;
  return Shape{extents};
}

Numbers fft(Type type, std::span<const long double> input, const Shape& shape, const FftOptions& options) {
  return to_parts(transform_all(to_values(input, is_complex(type) || options.inverse), shape,
                                spectrum_shape(type, shape, options.axes), options),
                  is_complex(type) || !options.inverse);
}

std::vector<Complex> fft(std::span<const std::complex<float>> input, const Shape& shape,
                         const FftOptions& options) {
  return transform_all({input.begin(), input.end()}, shape, shape, options);
}

Numbers spectral_filter(Type type, std::span<const long double> input, const Shape& shape,
                        std::span<const long double> response, const std::vector<int>& axes) {
  Values spectrum = to_values(fft(type, input, shape, {.axes = axes}), true);
  std::ranges::transform(spectrum, to_values(response, response.size() > spectrum.size()), spectrum.begin(),
                         std::multiplies{});
  return fft(type, to_parts(spectrum, true), shape, {.inverse = true, .axes = axes});
}

Numbers fft_line(Type type, std::span<const float> input, const Shape& shape, std::int64_t line) {
  // The other axes are summed by the definition, which leaves one line to transform.
  const std::int64_t length = shape[-1];
  Values sum(length);
  for (std::int64_t row = 0; row < shape.size() / length; ++row) {
    Complex factor = 1;
    std::int64_t stride = 1;
    for (int axis = shape.rank() - 2; axis >= 0; --axis) {
      const std::int64_t n = shape[axis];
      factor *= root((row / stride % n) * (line / stride % n), n);
      stride *= n;
    }
    for (std::int64_t i = 0, at = row * length; i < length; ++i, ++at) {
      sum[i] += factor * (is_complex(type) ? Complex{input[2 * at], input[2 * at + 1]} : Complex{input[at]});
    }
  }
  return to_parts(transform_axis(sum, {length}, spectrum_shape(type, {length}), 0, false), true);
}

double relative_error(std::span<const long double> result, std::span<const long double> expected) {
  if (result.size() != expected.size()) return INFINITY;
  long double error = 0;
  long double size = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    error += (result[i] - expected[i]) * (result[i] - expected[i]);
    size += expected[i] * expected[i];
  }
  if (std::isnan(error)) return INFINITY;
  return error == 0 ? 0 : static_cast<double>(std::sqrt(error / size));
}

double relative_error(std::span<const std::complex<float>> result, std::span<const Complex> expected) {
  return relative_error(to_parts(Values(result.begin(), result.end()), true), to_parts(expected, true));
}

double fft_error_bound(Type type, const Shape& shape, const std::vector<int>& axes) {
  const std::int64_t points = points_in(shape, axes);
  return (is_smooth(points, 7) ? 2 : 3) * roundoff_of(type) * std::sqrt(std::log2(2 * points));
}

}  // namespace troika::reference
