#include "kernels/reduce/pairwise.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "kernels/common/arithmetic.hpp"
#include "kernels/common/staging.hpp"
#include "kernels/common/version.hpp"
#include "kernels/reduce/layout.hpp"
#include "troika/copy.hpp"

namespace troika::kernels {
namespace {

constexpr Versions<PairwisePass> run{add_pairwise_cuda, add_pairwise_opencl_gpu, add_pairwise_opencl_cpu,
                                     add_pairwise_cpu};

/// `array` in `type`, by way of a dense copy if it has another.
Array converted(const Queue& queue, const Array& array, Type type) {
  if (array.type() == type) return array;
  Array dense = queue.scratch(type, array.shape());
  copy(queue, array, dense);
  return dense;
}

/// The elements in row-major order as a vector, by way of a dense copy unless they lie evenly apart.
Array flattened(const Queue& queue, const Array& array) {
  std::int64_t step = 1;
  std::int64_t count = 1;
  for (int axis = array.rank() - 1; axis >= 0; count *= array.shape()[axis--]) {
    if (array.shape()[axis] == 1) continue;
    if (count == 1) step = array.strides()[axis];
    if (array.strides()[axis] != count * step) return packed_copy(queue, array).reshaped({array.size()});
  }
  return {array.buffer(), array.type(), {count}, {step}, array.offset()};
}

/// The real or, if `part` is 1, the imaginary parts of complex numbers.
Array part_of(const Array& array, int part) {
  std::array<std::int64_t, max_rank> strides{};
  std::ranges::transform(array.strides(), strides.begin(), [](std::int64_t stride) { return 2 * stride; });
  return {array.buffer(), real_type(array.type()), array.shape(),
          Strides{std::span{strides}.first(array.rank())}, 2 * array.offset() + part};
}

/// Builds each reduction from sums along one axis. Every array has the type of the arithmetic.
class Passes {
 public:
  Passes(const Queue& queue, int axis) : queue_{&queue}, axis_{axis} {}

  void mean(const Array& x, const Array& output, std::int64_t divisor) const {
    if (!is_complex(x.type())) return add(x, term_as_is, {}, ending_quotient, output, divisor);
    for (const int part : {0, 1}) mean(part_of(x, part), part_of(output, part), divisor);
  }

  void dot(const Array& x, const Array& y, const Array& output, bool conjugate) const {
    if (!is_complex(x.type())) return add(x, term_times_y, y, ending_quotient, output);
    for (const int part : {0, 1}) {
      dot(part_of(x, 0), part_of(y, part), part_of(output, part), false);
      const int sign = (part == 0) == conjugate ? 1 : -1;
      add(part_of(x, 1), term_times_y, part_of(y, 1 - part), ending_plus, part_of(output, part), sign);
    }
  }

  /// Each centre is the mean, rounded. It is then no farther from the mean than the values are, so the
  /// correction for that distance cancels about a bit at most.
  void variance(const Array& x, const Array& output, std::int64_t divisor) const {
    const Array centres = queue_->scratch(x.type(), output.shape());
    const Array y = repeated(centres, x.shape());
    mean(x.sliced(axis_, 0, 1), centres, 1);
    add(x, term_minus_y, y, ending_plus, centres, x.shape()[axis_]);
    add(x, term_minus_y, y, ending_quotient, output);
    add(x, term_minus_y | term_squared, y, ending_variance, output, divisor);
  }

  /// The sum of the magnitudes is near enough to the largest, even if it overflows, to scale the values by.
  void norm(const Array& x, const Array& output) const {
    add(x, term_absolute, {}, ending_scale, output);
    add(x, term_times_y | term_squared, repeated(output, x.shape()), ending_norm, output);
  }

 private:
  /// One value for each line, all along it.
  [[nodiscard]] Array repeated(const Array& values, const Shape& shape) const {
    std::array<std::int64_t, max_rank> strides{};
    for (int i = 0; i < values.rank(); ++i) strides[i < axis_ ? i : i + 1] = values.strides()[i];
    return {values.buffer(), values.type(), shape, Strides{std::span{strides}.first(shape.rank())},
            values.offset()};
  }

  void add(const Array& x, int term, const std::optional<Array>& y, PairwiseEnding ending,
           const Array& output, std::int64_t divisor = 1) const {
    PairwiseJob job{};
    job.layout =
        lay_out({.input = x, .output = output, .op = ReduceOp::sum, .other = y, .pairwise = true}, axis_);
    job.count = x.shape()[axis_];
    job.divisor = divisor;
    job.term = term;
    job.ending = ending;
    run(*queue_, {x, y.value_or(x), output, job});
  }

  const Queue* queue_;
  int axis_;
};

}  // namespace

void reduce_pairwise(const Queue& queue, const ReduceProblem& problem, std::optional<int> axis) {
  const auto prepared = [&](const Array& operand) {
    const Array wide = converted(queue, operand, problem.arithmetic);
    return axis ? wide : flattened(queue, wide);
  };
  const Array x = prepared(problem.input);
  Array output = problem.output;
  if (!axis) output = output.reshaped({});
  if (output.rank() == x.rank()) output = output.selected(axis.value_or(0), 0);
  const bool is_rounded = output.type() != x.type();
  const Array results = is_rounded ? queue.scratch(x.type(), output.shape()) : output;

  const Passes passes{queue, axis.value_or(0)};
  if (problem.other) {
    passes.dot(x, prepared(*problem.other), results, problem.conjugate);
  } else if (problem.op == ReduceOp::variance) {
    passes.variance(x, results, problem.divisor);
  } else if (problem.op == ReduceOp::norm) {
    passes.norm(x, results);
  } else {
    passes.mean(x, results, problem.op == ReduceOp::mean ? problem.divisor : 1);
  }
  if (is_rounded) copy(queue, results, output);
}

PairwiseJob cut_into_pieces(PairwiseJob job, std::int64_t piece_length) {
  job.piece_length = piece_length;
  job.pieces = divide_up(job.layout.along.extent, piece_length);
  const bool by_columns = lines_interleave(job.layout);
  job.line_step = by_columns ? 1 : job.pieces;
  job.piece_step = by_columns ? job.layout.lines : 1;
  return job;
}

void add_pieces(const Queue& queue, const PairwisePass& pass, const PairwiseJob& job, const Array& sums) {
  PairwiseJob next = pass.job;
  next.layout = layout_of_parts(job.layout, job.pieces, job.line_step, job.piece_step);
  next.term = term_as_is;
  run(queue, {sums, sums, pass.output, next});
}

}  // namespace troika::kernels
