#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "bench/compare/cases.hpp"
#include "bench/compare/sampling.hpp"
#include "reference/formats.hpp"

namespace troika::compare {
namespace {

using reference::Sum;

bool seeks_least(ReduceOp op) { return op == ReduceOp::min || op == ReduceOp::argmin; }
bool gives_index(ReduceOp op) { return op == ReduceOp::argmin || op == ReduceOp::argmax; }
bool seeks_extreme(ReduceOp op) { return op == ReduceOp::min || op == ReduceOp::max || gives_index(op); }

/// The input as (outer, length, inner). Each output reduces one line along the middle axis.
struct Lines {
  explicit Lines(const ReduceCase& spec) : length{spec.shape.size()}, offset{spec.offset} {
    if (!spec.axis) return;
    length = spec.shape[*spec.axis];
    inner = std::reduce(spec.shape.begin() + *spec.axis + 1, spec.shape.end(), inner, std::multiplies{});
    outer = spec.shape.size() / (length * inner);
  }

  [[nodiscard]] std::int64_t last() const { return outer * inner - 1; }

  /// Where element `i` of a line lies in the buffer.
  [[nodiscard]] std::int64_t position(std::int64_t line, std::int64_t i) const {
    return offset + (line / inner * length + i) * inner + line % inner;
  }

  /// A line repeats as the input does. This calls `visit(i, place in the sequence, times it occurs)` for the
  /// elements of its first period.
  template <typename Visit>
  void walk(std::int64_t line, const Visit& visit) const {
    const std::int64_t step = inner % period;
    std::int64_t place = position(line, 0) % period;
    for (std::int64_t i = 0; i < std::min(length, period); ++i) {
      const std::int64_t times = length / period + (i < length % period ? 1 : 0);
      visit(i, place, static_cast<long double>(times));
      place += place + step < period ? step : step - period;
    }
  }

  std::int64_t outer = 1;
  std::int64_t length;
  std::int64_t inner = 1;
  std::int64_t offset;
};

/// A search that stopped after one period would find a repeating line's extreme. So the last line has a value
/// beyond all the others, near its end.
std::int64_t spike_index(const Lines& lines) { return lines.length - 1 - lines.length / 9; }

double spike_value(const ReduceCase& spec) {
  if (is_integer(spec.type)) return seeks_least(spec.op) ? 1 : 254;
  return seeks_least(spec.op) ? -2 : 2;
}

Sum extreme_of(const ReduceCase& spec, const Lines& lines, std::int64_t line) {
  const std::vector<double>& x = random_sequence(spec.type, 1).values;
  double best = spike_value(spec);
  std::int64_t index = spike_index(lines);
  if (line != lines.last()) {
    lines.walk(line, [&](std::int64_t i, std::int64_t place, long double) {
      if (i > 0 && (seeks_least(spec.op) ? x[place] >= best : x[place] <= best)) return;
      best = x[place];
      index = i;
    });
  }
  return {.value = gives_index(spec.op) ? static_cast<long double>(index) : best, .magnitude = 1};
}

/// `part` is 1 for the imaginary part of a complex result.
Sum sum_of(const ReduceCase& spec, const Lines& lines, std::int64_t line, std::int64_t part) {
  const std::vector<double>& x = random_sequence(spec.type, 1).values;
  const std::vector<double>& y = random_sequence(spec.type, spec.is_dot ? 2 : 1).values;
  const long double divisor = spec.op == ReduceOp::sum ? 1 : static_cast<long double>(lines.length);
  Sum sum;
  lines.walk(line, [&](std::int64_t, std::int64_t place, long double times) {
    if (!is_complex(spec.type)) {
      sum.add(times * x[place] * (spec.is_dot ? y[place] : 1));
    } else if (!spec.is_dot) {
      sum.add(times * x[2 * place + part]);
    } else {
      sum.add(times * x[2 * place] * y[2 * place + part]);
      sum.add(times * x[2 * place + 1] * (part == 0 ? -y[2 * place + 1] : y[2 * place]));
    }
  });
  return {sum.value / divisor, sum.magnitude / divisor};
}

/// The variance or the norm.
Sum spread_of(const ReduceCase& spec, const Lines& lines, std::int64_t line) {
  const std::vector<double>& x = random_sequence(spec.type, 1).values;
  const bool is_norm = spec.op == ReduceOp::norm;
  const long double centre = is_norm ? 0 : sum_of(spec, lines, line, 0).value;
  const auto length = static_cast<long double>(lines.length);
  long double squares = 0;
  lines.walk(line, [&](std::int64_t, std::int64_t place, long double times) {
    squares += times * (x[place] - centre) * (x[place] - centre);
  });
  if (is_norm) return {std::sqrt(squares), std::sqrt(squares)};
  // A rounding of the mean is felt in proportion to the mean, however close together a short line's values
  // lie.
  return {squares / length, squares / length + std::abs(centre) * std::sqrt(squares / length)};
}

Data make_data(const ReduceCase& spec) {
  const Lines lines{spec};
  Data data;
  for (std::uint64_t seed = 1; seed <= (spec.is_dot ? 2 : 1); ++seed) {
    data.inputs.push_back({.type = spec.type,
                           .shape = {spec.offset + spec.shape.size()},
                           .repeated = random_sequence(spec.type, seed).bytes,
                           .view = [=](const Array& array) {
                             return array.sliced(0, spec.offset, array.size()).reshaped(spec.shape);
                           }});
  }
  if (seeks_extreme(spec.op)) {
    data.inputs[0].spike = {lines.position(lines.last(), spike_index(lines)), spike_value(spec)};
  }

  const std::int64_t parts = is_complex(spec.type) ? 2 : 1;
  const std::int64_t count = std::min<std::int64_t>(affordable_samples(lines.length), 64);
  std::vector<std::int64_t> positions;
  for (const std::int64_t line : sample_matrix(lines.outer, lines.inner, count)) {
    for (std::int64_t part = 0; part < parts; ++part) positions.push_back(line * parts + part);
  }
  data.expected = expect_sums(positions, [&](std::int64_t position) {
    if (seeks_extreme(spec.op)) return extreme_of(spec, lines, position);
    if (spec.op == ReduceOp::variance || spec.op == ReduceOp::norm) return spread_of(spec, lines, position);
    return sum_of(spec, lines, position / parts, position % parts);
  });
  return data;
}

/// The default, but sums of f16 and bf16 stay in f32, where they neither overflow nor hide a fault.
Type output_type(const ReduceCase& spec) {
  const Type type = spec.is_dot ? dot_type(spec.type) : reduce_type(spec.type, spec.op);
  return size_of(type) == 2 && !seeks_extreme(spec.op) ? Type::f32 : type;
}

double error_bound(const ReduceCase& spec, Type type) {
  if (is_integer(type) || seeks_extreme(spec.op)) return 0;
  const bool is_one_sum = !spec.axis && (spec.op == ReduceOp::sum || spec.op == ReduceOp::mean);
  return (is_one_sum ? roundoffs_of_one_sum : roundoffs_of_many_sums) * reference::roundoff_of(type);
}

}  // namespace

Case reduce_case(const ReduceCase& spec) {
  const Type type = output_type(spec);
  const Shape shape = reduce_shape(spec.shape, spec.axis);
  return {.work = spec.is_dot ? dot_work(spec.type, spec.shape, spec.axis)
                              : reduce_work(spec.op, spec.type, spec.shape, spec.axis),
          .rate = Rate::bytes,
          .error_bound = error_bound(spec, type),
          .output_type = type,
          .output_shape = shape,
          .reduction = spec,
          .make_data = [=] { return make_data(spec); },
          .run =
              [=](const Queue& queue, const Operands& operands) {
                if (spec.is_dot) {
                  dot(queue, operands.inputs[0], operands.inputs[1], operands.output,
                      {.axis = spec.axis, .reproducible = operands.reproducible});
                } else {
                  reduce(queue, operands.inputs[0], operands.output,
                         {.op = spec.op, .axis = spec.axis, .reproducible = operands.reproducible});
                }
              }};
}

}  // namespace troika::compare
