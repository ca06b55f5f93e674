#include "kernels/reduce/gpu.hpp"

#include <algorithm>
#include <bit>

#include "kernels/common/arithmetic.hpp"
#include "kernels/common/powers.hpp"
#include "kernels/reduce/job.h"
#include "kernels/reduce/layout.hpp"

namespace troika::kernels {
namespace {

/// More than any GPU holds at once, so that the last few to run leave little of it idle.
constexpr std::int64_t ample_blocks = 2048;
/// The longest chain of additions.
constexpr std::int64_t max_slice_tiles = 16;
/// A block gets through this many tiles in less time than a second launch takes.
constexpr std::int64_t quick_tiles = 8;
/// With this many, merging the lanes costs little beside the loads.
constexpr std::int64_t ample_tiles = 4;
/// Columns side by side in a block, which then reads whole cache lines.
constexpr std::int64_t ample_columns = 64;
constexpr std::int64_t warp_lanes = 32;

/// Whether every line of an operand is a run of aligned quads. `offset` picks the operand.
bool has_aligned_quads(const ReduceLayout& layout, const Array& operand, std::int64_t ReducePlace::* offset) {
  const std::size_t bytes = size_of(operand.type());
  const auto unit = static_cast<std::int64_t>(std::min<std::size_t>(4, 16 / bytes));
  return layout.along.step.*offset == 1 && operand.buffer().alignment() % (unit * bytes) == 0 &&
         layout.first.*offset % unit == 0 && std::ranges::all_of(layout.across, [&](const ReduceAxis& axis) {
           return axis.step.*offset % unit == 0;
         });
}

/// The job's data and arithmetic.
ReduceJob job_for(const ReduceProblem& problem) {
  const Type type = problem.input.type();
  const ReduceOp op = problem.op;
  ReduceJob job{};
  job.layout = problem.layout;
  job.divisor = op == ReduceOp::mean || op == ReduceOp::variance ? problem.divisor : 1;
  job.aligned = has_aligned_quads(job.layout, problem.input, &ReducePlace::input) &&
                (!problem.other || has_aligned_quads(job.layout, *problem.other, &ReducePlace::other));
  job.wants_index = op == ReduceOp::argmin || op == ReduceOp::argmax;
  job.wants_norm = op == ReduceOp::norm;
  job.wants_f32 = problem.output.type() == Type::f32;
  job.wants_unsigned_zero = problem.unsigned_zero;
  job.is_bf16 = type == Type::bf16;

  const bool wants_least = op == ReduceOp::min || op == ReduceOp::argmin;
  if (!is_integer(type)) {
    job.turn = wants_least || problem.conjugate;
    return job;
  }
  const std::uint64_t top_bit = std::uint64_t{1} << (8 * size_of(type) - 1);
  const std::uint64_t sign_bit = reduce_type(type, ReduceOp::sum) == Type::i64 ? top_bit : 0;
  if (gpu_fold(problem) == FOLD_SELECT) {
    job.turn = wants_least ? sign_bit ^ (2 * top_bit - 1) : sign_bit;
  } else {
    job.sign_bit = sign_bit;
  }
  return job;
}

std::int64_t groups_of(const ReduceLayout& layout, std::int64_t lanes) {
  return divide_up(layout.lines, reduce_threads / lanes);
}

/// How many threads share a line of so many batches.
std::int64_t lanes_for(const ReduceLayout& layout, std::int64_t batches) {
  const bool by_columns = lines_interleave(layout);
  const std::int64_t columns =
      by_columns ? std::min(power_of_two_from(layout.across[0].extent), ample_columns) : 1;
  std::int64_t lanes = std::min(reduce_threads / columns, power_of_two_from(batches));
  while (lanes > (by_columns ? 1 : warp_lanes) && batches < lanes * ample_tiles &&
         groups_of(layout, lanes / 2) >= ample_blocks) {
    lanes /= 2;
  }
  return lanes;
}

Launch launch_of(std::int64_t blocks) {
  if (blocks > INT32_MAX) {
    throw Error{ErrorCode::unsupported,
                "reduce: the view has more elements than one launch can read; reduce it in parts"};
  }
  return {.grid = {blocks}, .block = {int{reduce_threads}}};
}

/// Shares out the job's lines, where a thread loads `batch` values at once. Returns the number of blocks.
std::int64_t share_out(ReduceJob& job, std::int64_t batch) {
  const ReduceLayout& layout = job.layout;
  job.has_short_lines =
      !job.reads_states && !layout.joined && layout.across_rank == 1 && layout.along.extent <= 4;
  if (job.has_short_lines) return divide_up(layout.lines, batch / 4 * reduce_threads);

  job.by_columns = lines_interleave(layout);
  const std::int64_t batches = divide_up(layout.along.extent, batch);
  const std::int64_t lanes = lanes_for(layout, batches);
  const std::int64_t groups = groups_of(layout, lanes);
  const std::int64_t tiles = divide_up(batches, lanes);
  // A slice of few lanes is long enough that its state is much smaller than its values.
  const std::int64_t min_slice_tiles = lanes < warp_lanes ? ample_tiles : 1;
  std::int64_t slice_tiles = std::clamp(tiles * groups / ample_blocks, min_slice_tiles, max_slice_tiles);
  const bool one_launch_can_do = !layout.joined || groups == 1;
  if (one_launch_can_do && tiles <= quick_tiles) slice_tiles = tiles;
  const std::int64_t slices = divide_up(tiles, slice_tiles);
  job.lane_bits = std::countr_zero(static_cast<std::uint64_t>(lanes));
  job.groups = static_cast<std::uint32_t>(groups);
  job.slices = static_cast<std::uint32_t>(slices);
  job.slice_length = divide_up(tiles, slices) * lanes * batch;
  job.writes_states = !one_launch_can_do || slices > 1;
  job.state_line_step = job.by_columns ? 1 : slices;
  job.state_slice_step = job.by_columns ? layout.lines : 1;
  return groups * slices;
}

/// Whether the last block of each group can merge the job's states in about the time of a launch.
bool suits_last_block(const ReduceJob& job, int fold, const Buffer& counters) {
  const std::int64_t at_once = quick_tiles * REDUCE_STATES_AT_ONCE(fold);
  if (job.layout.joined) return std::int64_t{job.groups} * job.slices <= at_once * reduce_threads;
  return job.groups <= counters.size() / sizeof(std::uint32_t) && job.slices <= at_once << job.lane_bits;
}

/// Where the states lie that `job` writes, and where their results belong.
ReduceLayout layout_of_states(const ReduceJob& job) {
  ReduceLayout layout = job.layout;
  if (layout.joined) {
    layout.along = {std::int64_t{job.groups} * job.slices, {1, 0, 0}};
    std::ranges::fill(layout.across, ReduceAxis{1, {0, 0, 0}});
    layout.across_rank = 0;
    layout.lines = 1;
    layout.joined = false;
    return layout;
  }
  return layout_of_parts(layout, job.slices, job.state_line_step, job.state_slice_step);
}

}  // namespace

int gpu_fold(const ReduceProblem& problem) {
  const bool of_integers = is_integer(problem.input.type());
  switch (problem.op) {
    case ReduceOp::sum: return problem.other ? FOLD_DOT : FOLD_SUM;
    case ReduceOp::mean: return of_integers ? FOLD_REAL_SUM : FOLD_SUM;
    case ReduceOp::norm: return of_integers ? FOLD_REAL_SUM : FOLD_NORM;
    case ReduceOp::variance: return FOLD_VARIANCE;
    default: return FOLD_SELECT;
  }
}

int gpu_encoding(Type type) {
  if (is_integer(type)) return ENCODING_INTEGER;
  if (is_complex(type)) return ENCODING_COMPLEX;
  return size_of(type) == 2 ? ENCODING_HALF : ENCODING_REAL;
}

void reduce_in_tiles(const Queue& queue, const Kernel& kernel, const ReduceProblem& problem) {
  ReduceJob job = job_for(problem);
  const auto bytes = static_cast<std::int64_t>(size_of(problem.input.type()));
  const int fold = gpu_fold(problem);
  std::int64_t batch = 4 * REDUCE_QUADS(bytes);
  Buffer input = problem.input.buffer();
  const Buffer& other = (problem.other ? *problem.other : problem.input).buffer();
  const bool is_cuda = queue.device().backend() == Backend::cuda;
  while (true) {
    const Launch geometry = launch_of(share_out(job, batch));
    const Buffer& results = problem.output.buffer();
    const auto launch = [&](const Buffer& output, const Buffer& counters) {
      if (!is_cuda) return queue.launch(kernel, geometry, job, input, other, output);
      queue.launch(kernel, geometry, job, input, other, output, results, counters);
    };
    if (!job.writes_states) return launch(results, results);

    const ReduceLayout next = layout_of_states(job);
    const Buffer states = queue.scratch(next.lines * next.along.extent * REDUCE_MAX_STATE_BYTES(fold));
    const Buffer counters = is_cuda ? queue.counters() : states;
    job.last_merges = is_cuda && suits_last_block(job, fold, counters);
    launch(states, counters);
    if (job.last_merges) return;
    job.layout = next;
    job.reads_states = true;
    batch = REDUCE_STATES_AT_ONCE(fold);
    input = states;
  }
}

void add_pairwise_in_tiles(const Queue& queue, const Kernel& kernel, const PairwisePass& pass) {
  const ReduceLayout& layout = pass.job.layout;
  const std::int64_t batch = 4 * REDUCE_QUADS(static_cast<std::int64_t>(size_of(pass.input.type())));
  const std::int64_t line_batches = divide_up(layout.along.extent, batch);
  const std::int64_t lanes = lanes_for(layout, line_batches);
  const std::int64_t groups = groups_of(layout, lanes);
  const std::int64_t batches =
      std::min<std::int64_t>(power_of_two_from(divide_up(line_batches, lanes)), pairwise_most_batches);
  const PairwiseTileJob job{.sums = cut_into_pieces(pass.job, batches * lanes * batch),
                            .groups = static_cast<std::uint32_t>(groups),
                            .lane_bits = std::countr_zero(static_cast<std::uint64_t>(lanes)),
                            .batches = static_cast<std::int32_t>(batches),
                            .by_columns = lines_interleave(layout),
                            .aligned = has_aligned_quads(layout, pass.input, &ReducePlace::input) &&
                                       (layout.along.step.other == 0 ||
                                        has_aligned_quads(layout, pass.other, &ReducePlace::other))};
  const Launch geometry = launch_of(groups * job.sums.pieces);
  launch_pieces(queue, pass, job.sums, [&](const Buffer& output) {
    queue.launch(kernel, geometry, job, pass.input.buffer(), pass.other.buffer(), output);
  });
}

}  // namespace troika::kernels
