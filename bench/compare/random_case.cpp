#include <cmath>

#include "bench/compare/cases.hpp"
#include "bench/compare/given_data.hpp"
#include "bench/compare/sampling.hpp"
#include "reference/philox.hpp"

namespace troika::compare {
namespace {

constexpr std::uint64_t seed = 0x243F6A8885A308D3;
constexpr std::int64_t samples = 4096;
/// Of `integers`, which start at 0.
constexpr std::int64_t integer_count = 100;

/// The error is 1 if the sample's mean or mean square is six standard errors from that of a uniform value.
Expected expect_uniform(const std::vector<std::int64_t>& positions) {
  return {positions, [](std::span<const double> values) {
            double sum = 0;
            double squares = 0;
            for (const double value : values) {
              if (value < 0 || value > 1) return 1.0;
              sum += value - 1.0 / 2;
              squares += value * value - 1.0 / 3;
            }
            const double limit = 6 * 0.3 * std::sqrt(static_cast<double>(values.size()));
            return std::abs(sum) < limit && std::abs(squares) < limit ? 0.0 : 1.0;
          }};
}

Data make_data(const RandomCase& spec) {
  const long double second = spec.distribution == Distribution::integers ? integer_count : 1;
  const Exact exact = [draw = reference::Draw{spec.distribution, spec.type, seed, 0, second}](
                          std::int64_t at) { return reference::Sum{reference::drawn(draw, at), 1}; };
  // Any integer may be drawn, the poison too.
  if (is_integer(spec.type)) return given_data({}, spec.type, {spec.count}, samples, exact);
  const std::vector<std::int64_t> positions = sample_matrix(1, spec.count, samples);
  Data data{.expected = expect_sums(positions, exact)};
  if (spec.distribution == Distribution::uniform) data.of_other_generators = expect_uniform(positions);
  return data;
}

void draw(Distribution distribution, const Queue& queue, const Operands& operands) {
  switch (distribution) {
    case Distribution::bits: return random_bits(queue, operands.output, {.seed = seed});
    case Distribution::integers:
      return random_integers(queue, 0, integer_count, operands.output, {.seed = seed});
    case Distribution::uniform: return random_uniform(queue, operands.output, {.seed = seed});
    case Distribution::normal: return random_normal(queue, operands.output, {.seed = seed});
  }
}

}  // namespace

Case random_case(const RandomCase& spec) {
  return {.work = random_work(spec.distribution, spec.type, {spec.count}),
          .rate = Rate::bytes,
          .output_type = spec.type,
          .output_shape = {spec.count},
          .drawing = spec,
          .make_data = [=] { return make_data(spec); },
          .run = std::bind_front(draw, spec.distribution)};
}

}  // namespace troika::compare
