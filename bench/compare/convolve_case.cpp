#include <algorithm>
#include <cmath>
#include <numeric>

#include "bench/compare/cases.hpp"
#include "bench/compare/sampling.hpp"
#include "reference/formats.hpp"
#include "reference/random.hpp"
#include "troika/convolve.hpp"

namespace troika::compare {
namespace {

/// exp(-x^2 / 2), as (1 - x^2 / 2n)^n. The C library's exp may differ between machines, and inputs must not.
float bell(double x) {
  constexpr int squarings = 26;
  double value = 1 - x * x / (2 << squarings);
  for (int i = 0; i < squarings; ++i) value *= value;
  return static_cast<float>(value);
}

/// All of a filter's, or one row's if it is separable. Those for an image of integers are positive and add up
/// to 1, so that no output saturates.
std::vector<float> weights_of(const ConvolveCase& spec) {
  if (!spec.is_separable && !is_integer(spec.type)) return reference::random_floats(spec.filter.size(), 2);
  std::vector<float> weights;
  if (spec.is_separable) {
    const auto side = static_cast<float>(spec.filter[0]);
    for (std::int64_t i = 0; i < spec.filter[0]; ++i) {
      const float sigmas = (static_cast<float>(i) - (side - 1) / 2) * 6 / side;
      weights.push_back(bell(sigmas));
    }
  } else {
    weights = reference::random_floats(spec.filter.size(), 2, 0, 1);
  }
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (float& weight : weights) weight = static_cast<float>(weight / total);
  return weights;
}

Filter filter_of(const ConvolveCase& spec) {
  const std::vector<float> rounded = weights_of(spec);
  const std::vector<double> weights(rounded.begin(), rounded.end());
  return spec.is_separable ? Filter::separable(weights, weights) : Filter{weights, spec.filter};
}

Shape image_shape(const ConvolveCase& spec, std::int64_t margin = 0) {
  const std::int64_t height = spec.height + margin;
  const std::int64_t width = spec.width + margin;
  return spec.channels > 1 ? Shape{height, width, spec.channels} : Shape{height, width};
}

Data make_data(const ConvolveCase& spec) {
  const Sequence& image = random_sequence(spec.type, 1);
  const auto weights = std::make_shared<const std::vector<float>>(weights_of(spec));
  const std::int64_t rows = spec.filter[0];
  const std::int64_t columns = spec.filter[1];
  const auto element = [&](std::int64_t index) {
    const std::int64_t pixel = index / spec.channels;
    reference::Sum sum;
    for (std::int64_t j = 0; j < rows; ++j) {
      const auto y = std::clamp<std::int64_t>(pixel / spec.width + rows / 2 - j, 0, spec.height - 1);
      for (std::int64_t i = 0; i < columns; ++i) {
        const auto x = std::clamp<std::int64_t>(pixel % spec.width + columns / 2 - i, 0, spec.width - 1);
        const std::int64_t stored = (y + spec.offset) * (spec.width + spec.offset) + x + spec.offset;
        const long double weight = spec.is_separable ? static_cast<long double>((*weights)[j]) * (*weights)[i]
                                                     : (*weights)[j * columns + i];
        sum.add(weight * image.values[(stored * spec.channels + index % spec.channels) % period]);
      }
    }
    if (is_integer(spec.type)) sum.magnitude = 1;  // The error is counted in levels.
    return sum;
  };
  const auto region = [offset = spec.offset](const Array& whole) {
    return whole.sliced(0, offset, whole.shape()[0]).sliced(1, offset, whole.shape()[1]);
  };
  const std::int64_t count = std::min<std::int64_t>(affordable_samples(spec.filter.size()), 1024);
  return {
      {{.type = spec.type, .shape = image_shape(spec, spec.offset), .repeated = image.bytes, .view = region},
       {.shape = spec.is_separable ? Shape{columns} : spec.filter, .values = weights}},
      expect_sums(sample_matrix(spec.height, spec.width * spec.channels, count), element)};
}

double error_bound(const ConvolveCase& spec) {
  if (!is_integer(spec.type)) return roundoffs_of_many_sums * reference::roundoff_of(spec.type);
  // The terms are of one sign, so the error of their sum grows like the root of their count.
  const double roundoffs = roundoffs_of_many_sums + std::sqrt(static_cast<double>(spec.filter.size()));
  return 0.5 + roundoffs * unit_roundoff * (spec.type == Type::u8 ? 255 : 65535);
}

}  // namespace

Case convolve_case(const ConvolveCase& spec) {
  const Shape shape = image_shape(spec);
  const Filter filter = filter_of(spec);
  return {
      .work = convolve_work(spec.type, shape, filter),
      .rate = Rate::bytes,
      .error_bound = error_bound(spec),
      .output_type = spec.type,
      .output_shape = shape,
      .convolution = spec,
      .make_data = [=] { return make_data(spec); },
      .run =
          [=](const Queue& queue, const Operands& operands) {
            convolve(
                queue, operands.inputs[0], filter, operands.output,
                {.border = Border::nearest, .method = spec.method, .reproducible = operands.reproducible});
          }};
}

}  // namespace troika::compare
