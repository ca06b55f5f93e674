#include "kernels/fft/plan.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <numbers>
#include <optional>

#include "kernels/common/arithmetic.hpp"

namespace troika::kernels {
namespace {

int log2_of(std::int64_t power_of_two) { return std::countr_zero(static_cast<std::uint64_t>(power_of_two)); }

}  // namespace

std::vector<FftPass> plan_passes(const Queue& queue, const FftProblem& problem, std::int64_t max_radix) {
  const std::int64_t count = divide_up(log2_of(problem.length), log2_of(max_radix));
  // Passes alternate between the output and scratch. The last may stay in place, so the first one picks the
  // output whenever that is not also its input.
  std::optional<Array> scratch;
  if (count > (problem.in_place ? 1 : 2)) scratch = queue.scratch(Type::c32, problem.output.shape());

  std::vector<FftPass> passes;
  Array input = problem.input;
  bool to_output = !problem.in_place;
  std::int64_t done = 1;
  for (std::int64_t left = count; left > 0; --left) {
    const std::int64_t radix = std::int64_t{1} << divide_up(log2_of(problem.length / done), left);
    const Array& output = to_output || left == 1 ? problem.output : *scratch;
    passes.push_back({input, output, radix, done, problem.length / radix * problem.inner});
    input = output;
    to_output = !to_output;
    done *= radix;
  }
  return passes;
}

std::complex<float> unit_root(std::int64_t k, std::int64_t n) {
  // Whole quarter turns are taken out in integers, so the axes are exact and the angle stays small.
  const std::int64_t quarters = 4 * (k % n) / n;
  const double angle = std::numbers::pi / 2 * static_cast<double>(4 * (k % n) % n) / static_cast<double>(n);
  std::complex<float> root{static_cast<float>(std::cos(angle)), static_cast<float>(-std::sin(angle))};
  for (std::int64_t turn = 0; turn < quarters; ++turn) root = {root.imag(), -root.real()};
  return root;
}

SplitRoots split_roots(const Device& device, std::int64_t n) {
  return *device.cached<SplitRoots>(fmt::to_string(n), [&] {
    const int low_bits = (log2_of(n) + 1) / 2;
    const std::int64_t step = std::int64_t{1} << low_bits;
    std::vector<std::complex<float>> table;
    table.reserve(step + n / step);
    for (std::int64_t k = 0; k < step; ++k) table.push_back(unit_root(k, n));
    for (std::int64_t k = 0; k < n; k += step) table.push_back(unit_root(k, n));
    return SplitRoots{Buffer{device, table}, low_bits};
  });
}

}  // namespace troika::kernels
