#include "bench/compare/measure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>

namespace troika::compare {

Operands make_operands(const Queue& queue, const Case& subject, const Data& data) {
  Operands operands{{}, Array{queue.device(), subject.output_type, subject.output_shape}};
  for (const Input& input : data.inputs) {
    const Array& array = operands.inputs.emplace_back(queue.device(), input.type, input.shape);
    queue.upload(*input.values, array.buffer());
  }
  return operands;
}

void poison(const Queue& queue, const Array& output) {
  queue.fill(output.buffer(), 0xFF);
  queue.finish();  // A peer on the CPU writes at once, outside the queue.
}

double error_of(const Queue& queue, const Array& output, const Expected& expected) {
  // In pieces, since a second copy of a large output would cost more than the check.
  constexpr std::int64_t piece_size = 1 << 20;
  const auto count = static_cast<std::int64_t>(output.size_bytes() / sizeof(float));
  std::vector<float> piece;
  std::vector<float> sampled;
  auto position = expected.positions.begin();
  for (std::int64_t first = 0; first < count; first += piece_size) {
    piece.resize(std::min(piece_size, count - first));
    queue.download(output.buffer(), piece, first * sizeof(float));
    if (std::ranges::count_if(piece, [](float value) { return !std::isfinite(value); }) > 0) return INFINITY;
    for (; position != expected.positions.end() && *position < first + piece_size; ++position) {
      sampled.push_back(piece[*position - first]);
    }
  }
  return expected.error_of(sampled);
}

double check(const Queue& queue, const Call& call, const Array& output, const Expected& expected) {
  poison(queue, output);
  call();
  return error_of(queue, output, expected);
}

std::string why_wrong(double error, const Case& subject) {
  if (std::isinf(error)) return "some of the output is unwritten, NaN or infinite";
  return fmt::format("the error is {:.1e}, and the bound {:.1e}", error, subject.error_bound);
}

double time_run(const Queue& queue, const Call& call, std::int64_t calls) {
  const auto start = std::chrono::steady_clock::now();
  for (std::int64_t i = 0; i < calls; ++i) call();
  queue.finish();
  return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
}

std::vector<double> sample_times(const Queue& queue, const Call& call, double time_limit) {
  constexpr double shortest_run = 0.01;  // Seconds. The one wait is lost in a run this long.
  constexpr std::size_t most_runs = 7;

  std::vector<double> times;
  std::int64_t calls = 1;
  for (double spent = 0; times.size() < most_runs && spent < time_limit;) {
    const double seconds = time_run(queue, call, calls);
    if (times.empty() && seconds < shortest_run) {
      calls *= 2;
    } else {
      times.push_back(seconds / static_cast<double>(calls));
      spent += seconds;
    }
  }
  return times;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace troika::compare
