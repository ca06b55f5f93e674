#include "bench/compare/cases.hpp"

#include <algorithm>
#include <cmath>

#include "bench/compare/sampling.hpp"
#include "reference/convolve.hpp"
#include "reference/fft.hpp"
#include "reference/reduce.hpp"

namespace troika::compare {
namespace {

double elements(const Shape& shape) { return static_cast<double>(shape.size()); }

/// Whole lines of a batch of transforms, each judged by its relative error in the 2-norm.
Expected expect_transforms(const Input& input, const Shape& transform) {
  const auto as_complex = [](std::span<const float> parts) {
    return std::span{reinterpret_cast<const std::complex<float>*>(parts.data()), parts.size() / 2};
  };
  const std::int64_t length = transform[-1];
  const std::int64_t lines_each = transform.size() / length;
  // Besides the first and the last. One very long line takes the reference half a second.
  const std::int64_t count =
      std::clamp<std::int64_t>((1 << 18) / transform.size(), lines_each > 1 ? 4 : 0, 256);

  Expected expected;
  std::vector<std::vector<reference::Complex>> lines;
  for (const std::int64_t line : sample_matrix(input.shape.size() / length, 1, count)) {
    const auto one =
        as_complex(*input.values).subspan(line / lines_each * transform.size(), transform.size());
    lines.push_back(reference::fft_line(one, transform, line % lines_each));
    for (std::int64_t i = 0; i < 2 * length; ++i) expected.positions.push_back(2 * length * line + i);
  }
  expected.error_of = [=, lines = std::move(lines)](std::span<const double> sampled) {
    const std::vector<float> values(sampled.begin(), sampled.end());
    double worst = 0;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const auto result = as_complex(values).subspan(i * length, length);
      worst = std::max(worst, reference::relative_error(result, lines[i]));
    }
    return worst;
  };
  return expected;
}

}  // namespace

Case sum_case(std::int64_t count) {
  const auto make_data = [=] {
    const Input x = random_input(Type::f32, {count}, 1);
    return Data{{x},
                expect_sums({0}, [&](std::int64_t) { return reference::reduce(*x.values, ReduceOp::sum); })};
  };
  return {.work = {.flops = elements({count}), .bytes = sizeof(float) * elements({count})},
          .rate = Rate::bytes,
          .error_bound = roundoffs_of_one_sum * unit_roundoff,
          .make_data = make_data,
          .run = [](const Queue& queue, const Operands& operands) {
            reduce(queue, operands.inputs[0], operands.output);
          }};
}

Case convolve_case(const Shape& filter_shape, const Shape& image_shape) {
  const Input weights = random_input(Type::f32, filter_shape, 2);
  const Filter filter{{weights.values->begin(), weights.values->end()}, filter_shape};
  const ConvolveOptions options{.border = Border::nearest};
  const auto make_data = [=] {
    const Input image = random_input(Type::f32, image_shape, 1);
    const auto pixel = [&](std::int64_t index) {
      return reference::convolve_element(*image.values, image_shape, filter, options, index);
    };
    const std::int64_t count = affordable_samples(filter_shape.size());
    return Data{{image, weights}, expect_sums(sample_matrix(image_shape[0], image_shape[1], count), pixel)};
  };
  return {.work = {.flops = 2 * elements(filter_shape) * elements(image_shape),
                   .bytes = 2 * sizeof(float) * elements(image_shape)},
          .rate = Rate::bytes,
          .error_bound = roundoffs_of_many_sums * unit_roundoff,
          .output_shape = image_shape,
          .make_data = make_data,
          .run = [=](const Queue& queue, const Operands& operands) {
            convolve(queue, operands.inputs[0], filter, operands.output, options);
          }};
}

Case fft_case(const Shape& transform, std::int64_t batch) {
  std::vector<std::int64_t> extents{batch};
  FftOptions options;
  for (const std::int64_t length : transform) {
    options.axes.push_back(static_cast<int>(extents.size()));
    extents.push_back(length);
  }
  const Shape shape{extents};
  const double levels = std::log2(elements(transform));
  const auto make_data = [=] {
    const Input x = random_input(Type::c32, shape, 1);
    return Data{{x}, expect_transforms(x, transform)};
  };
  return {.work = {.flops = 5 * levels * elements(shape), .bytes = 4 * sizeof(float) * elements(shape)},
          .rate = Rate::bytes,
          // Each level of butterflies rounds a product and a sum.
          .error_bound = 2 * levels * unit_roundoff,
          .output_type = Type::c32,
          .output_shape = shape,
          .make_data = make_data,
          .run = [=](const Queue& queue, const Operands& operands) {
            fft(queue, operands.inputs[0], operands.output, options);
          }};
}

}  // namespace troika::compare
