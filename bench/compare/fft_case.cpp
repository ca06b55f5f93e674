#include <algorithm>
#include <cmath>

#include "bench/compare/cases.hpp"
#include "bench/compare/sampling.hpp"
#include "reference/fft.hpp"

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
  return {.work = fft_work(Type::c32, shape, options),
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
