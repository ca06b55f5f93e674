#include <algorithm>
#include <cmath>
#include <set>

#include "bench/compare/cases.hpp"
#include "bench/compare/sampling.hpp"
#include "reference/formats.hpp"
#include "reference/random.hpp"

namespace troika::compare {
namespace {

Shape batch_of(const MatmulCase& spec, std::int64_t rows, std::int64_t columns) {
  return spec.batch > 1 ? Shape{spec.batch, rows, columns} : Shape{rows, columns};
}

/// The corners, and other entries of a few rows, so that a few small transfers fetch them all.
std::vector<std::int64_t> sample_rows(std::int64_t rows, std::int64_t columns, std::int64_t count) {
  const std::int64_t some_rows = std::clamp<std::int64_t>(count / 8, 2, 30);
  const std::vector<float> fractions = reference::random_floats(count, 0, 0, 1);
  auto fraction = fractions.begin();
  std::set<std::int64_t> chosen;
  for (const std::int64_t row : sample_matrix(rows, 1, some_rows)) {
    chosen.insert({row * columns, (row + 1) * columns - 1});
    for (std::int64_t i = 0; i < count / (some_rows + 2); ++i) {
      chosen.insert(row * columns + static_cast<std::int64_t>(*fraction++ * static_cast<double>(columns)));
    }
  }
  return {chosen.begin(), chosen.end()};
}

Data make_data(const MatmulCase& spec) {
  const Sequence& a = random_sequence(spec.type, 1);
  const Sequence& b = random_sequence(spec.type, 2);
  const std::int64_t a_step = (spec.transposes_a ? spec.m : 1) % period;
  const std::int64_t b_step = (spec.transposes_b ? 1 : spec.n) % period;
  const auto entry = [&](std::int64_t index) {
    const std::int64_t matrix = index / (spec.m * spec.n);
    const std::int64_t row = index / spec.n % spec.m;
    const std::int64_t column = index % spec.n;
    std::int64_t in_a = (matrix * spec.m * spec.k + row * (spec.transposes_a ? 1 : spec.k)) % period;
    std::int64_t in_b = (matrix * spec.k * spec.n + column * (spec.transposes_b ? spec.k : 1)) % period;
    // A subnormal result is rounded as coarsely as the least normal one.
    reference::Sum sum{.magnitude = reference::least_normal_of(spec.type)};
    for (std::int64_t i = 0; i < spec.k; ++i) {
      sum.add(static_cast<long double>(a.values[in_a]) * b.values[in_b]);
      in_a += in_a + a_step < period ? a_step : a_step - period;
      in_b += in_b + b_step < period ? b_step : b_step - period;
    }
    return sum;
  };
  const auto input = [&](const Sequence& sequence, std::int64_t rows, std::int64_t columns, bool transposed) {
    return Input{.type = spec.type,
                 .shape = transposed ? batch_of(spec, columns, rows) : batch_of(spec, rows, columns),
                 .repeated = sequence.bytes,
                 .view = [=](const Array& array) { return transposed ? array.transposed() : array; }};
  };
  return {{input(a, spec.m, spec.k, spec.transposes_a), input(b, spec.k, spec.n, spec.transposes_b)},
          expect_sums(sample_rows(spec.batch * spec.m, spec.n, affordable_samples(spec.k)), entry)};
}

double error_bound(const MatmulCase& spec) {
  if (spec.type == Type::f64) return roundoffs_of_many_sums * reference::roundoff_of(Type::f64);
  const double of_f32 = roundoffs_of_many_sums * unit_roundoff;
  if (spec.type == Type::f32 && spec.precision != Precision::tf32) return of_f32;

  const double root = std::sqrt(static_cast<double>(spec.k));
  // Six standard deviations of a sum of k terms of random sign, over the sum of their magnitudes.
  const double cancellation = std::min(1.0, 8 / root);
  // Two inputs that may be truncated to 11 bits; or a result that is rounded, perhaps in parts.
  const double rounding = spec.type == Type::f32 ? 0x1p-9 : 2 * reference::roundoff_of(spec.type);
  // Tensor cores drop up to an ulp of the running sum every 8 terms: k / 8 ulps, times the cancellation.
  const double truncation = 2 * unit_roundoff * root;
  return of_f32 + rounding * cancellation + truncation;
}

}  // namespace

Case matmul_case(const MatmulCase& spec) {
  return {.work = matmul_work(spec.type, batch_of(spec, spec.m, spec.k), batch_of(spec, spec.k, spec.n),
                              spec.precision),
          .rate = Rate::flops,
          .error_bound = error_bound(spec),
          .output_type = spec.type,
          .output_shape = batch_of(spec, spec.m, spec.n),
          .precision = spec.precision,
          .make_data = [=] { return make_data(spec); },
          .run =
              [=](const Queue& queue, const Operands& operands) {
                matmul(queue, operands.inputs[0], operands.inputs[1], operands.output,
                       {.precision = spec.precision, .reproducible = operands.reproducible});
              }};
}

}  // namespace troika::compare
