#include <algorithm>
#include <cmath>

#include "bench/compare/cases.hpp"
#include "bench/compare/sampling.hpp"
#include "reference/fft.hpp"
#include "reference/formats.hpp"

namespace troika::compare {
namespace {

using reference::Numbers;

/// What one line of the output, along its last axis, should be.
Numbers expected_line(const FftCase& spec, const std::vector<Input>& inputs, std::int64_t line) {
  const std::int64_t lines_each = spec.lengths.size() / spec.lengths[-1];
  const std::size_t values_each = inputs[0].values->size() / spec.batch;
  const auto signal = std::span{*inputs[0].values}.subspan(line / lines_each * values_each, values_each);
  if (!spec.is_filter) return reference::fft_line(spec.type, signal, spec.lengths, line % lines_each);
  const std::vector<float>& response = *inputs[1].values;
  return reference::spectral_filter(spec.type, Numbers(signal.begin(), signal.end()), spec.lengths,
                                    Numbers(response.begin(), response.end()));
}

/// Whole lines, each judged by its relative error in the 2-norm.
Expected expect_lines(const FftCase& spec, const std::vector<Input>& inputs) {
  // Besides the first and the last. One very long line takes the reference seconds.
  const std::int64_t count =
      std::clamp<std::int64_t>((1 << 18) / spec.lengths.size(), spec.lengths.rank() > 1 ? 4 : 0, 256);
  Expected expected;
  std::vector<Numbers> lines;
  for (const std::int64_t line :
       sample_matrix(spec.batch * spec.lengths.size() / spec.lengths[-1], 1, count)) {
    const std::int64_t size = std::ssize(lines.emplace_back(expected_line(spec, inputs, line)));
    for (std::int64_t i = 0; i < size; ++i) expected.positions.push_back(size * line + i);
  }
  expected.error_of = [lines = std::move(lines)](std::span<const double> sampled) {
    double worst = 0;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const auto result = sampled.subspan(i * lines[i].size(), lines[i].size());
      worst = std::max(worst, reference::relative_error(Numbers(result.begin(), result.end()), lines[i]));
    }
    return worst;
  };
  return expected;
}

Data make_data(const FftCase& spec, const Shape& shape) {
  Data data{{random_input(spec.type, shape, 1)}};
  if (spec.is_filter) data.inputs.push_back(random_input(spec.type, spec.lengths, 2));
  data.expected = expect_lines(spec, data.inputs);
  if (Input& signal = data.inputs[0]; reference::part_type(spec.type) == Type::f64) {
    const std::vector<double> wide(signal.values->begin(), signal.values->end());
    signal.values.reset();
    signal.repeated = std::make_shared<const std::vector<std::byte>>(reference::encode(spec.type, wide));
  }
  return data;
}

}  // namespace

Case fft_case(const FftCase& spec) {
  std::vector<std::int64_t> extents{spec.batch};
  FftOptions options;
  for (const std::int64_t length : spec.lengths) {
    options.axes.push_back(static_cast<int>(extents.size()));
    extents.push_back(length);
  }
  const Shape shape{extents};
  return {
      .work = spec.is_filter ? spectral_filter_work(spec.type, shape) : fft_work(spec.type, shape, options),
      .rate = Rate::bytes,
      // Each level of butterflies rounds a product and a sum. A short prime length has a few more.
      .error_bound = 2 * (std::log2(spec.lengths.size()) + 2) * reference::roundoff_of(spec.type),
      .output_type = complex_type(spec.type),
      .output_shape = reference::spectrum_shape(spec.type, shape),
      .make_data = [=] { return make_data(spec, shape); },
      .run =
          [=](const Queue& queue, const Operands& operands) {
            if (spec.is_filter) {
              spectral_filter(queue, operands.inputs[0], operands.inputs[1], operands.output,
                              {.reproducible = operands.reproducible});
            } else {
              fft(queue, operands.inputs[0], operands.output, in_mode_of(operands, options));
            }
          }};
}

}  // namespace troika::compare
