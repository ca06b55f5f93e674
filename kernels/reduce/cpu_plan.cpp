#include "kernels/reduce/cpu_plan.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <numeric>
#include <span>

#include "kernels/common/arithmetic.hpp"
#include "kernels/common/powers.hpp"

namespace troika::kernels::folding {
namespace {

/// A line this long is cut into streams of its own.
constexpr std::int64_t long_line = 16384;
/// What a core reads fastest. It is also how many ways a cache may have, for rows that fall in one set.
constexpr int best_streams = 8;
/// Lines of a group or less are taken this many at a time, as one stream.
constexpr std::int64_t short_batch = 32;
/// Lines that lie side by side are taken in strips, which are wide to keep the streams long.
constexpr std::int64_t max_strip_bytes = 32768;
constexpr std::int64_t min_strip = 512;
/// Where there are fewer lines side by side, a row takes several steps along them to come near this width.
constexpr std::int64_t narrow_strip = 256;
/// A line that is too long for the caches takes wider rows, so that less time passes between two tiles'
/// loads. The planes of a state share the width.
constexpr std::int64_t uncached_line = 1 << 20;
constexpr std::int64_t wide_strip = 2048;
/// Shared among the streams.
constexpr std::int64_t prefetch_bytes = 4096;

/// A task is at least this many values, if there are as many.
constexpr std::int64_t min_task_values = 65536;
/// Lines are cut into pieces until there are this many tasks, or this many states to keep between launches.
constexpr std::int64_t enough_tasks = 256;
constexpr std::int64_t max_kept_states = 1 << 19;
constexpr std::int64_t min_piece = 256;

ReducePlace operator*(std::int64_t count, const ReducePlace& step) {
  return {count * step.input, count * step.other, count * step.result};
}

Fold fold_of(const ReduceProblem& problem) {
  if (is_complex(problem.input.type())) return problem.other ? fold_complex_dot : fold_complex_sum;
  switch (problem.op) {
    case ReduceOp::min:
    case ReduceOp::max: return fold_extreme;
    case ReduceOp::argmin:
    case ReduceOp::argmax: return fold_index;
    case ReduceOp::variance: return fold_variance;
    case ReduceOp::norm: return fold_norm;
    default: return problem.other ? fold_dot : fold_sum;
  }
}

/// The commonest folds of narrow types have loops of their own. The others are widened in a staging area.
bool widens_in_registers(Type input, Type lanes, Fold fold) {
  if (input == Type::f16 || input == Type::bf16) return fold == fold_sum || fold == fold_dot;
  if (input == Type::i32) return lanes == Type::i64 && (fold == fold_sum || fold == fold_extreme);
  return input == Type::u8;
}

void choose_arithmetic(const ReduceProblem& problem, FoldJob& job) {
  const Type input = problem.input.type();
  const Fold fold = fold_of(problem);
  const bool selects = fold == fold_extreme || fold == fold_index;
  Type lanes = problem.arithmetic == Type::f32 || problem.arithmetic == Type::c32 ? Type::f32 : Type::f64;
  // Small integers are exact in f32, of which a vector holds twice as many.
  if (is_integer(problem.arithmetic)) lanes = selects && size_of(input) <= 2 ? Type::f32 : Type::i64;
  const auto lane_bytes = static_cast<std::int32_t>(size_of(lanes));

  job.fold = fold;
  job.input_type = static_cast<std::int32_t>(input);
  job.lane_type = static_cast<std::int32_t>(lanes);
  job.output_type = static_cast<std::int32_t>(problem.output.type());
  job.input_bytes = static_cast<std::int32_t>(size_of(input));
  const bool is_wide = input == lanes || is_complex(input) || (input == Type::u64 && lanes == Type::i64);
  job.widened_bytes = is_wide || widens_in_registers(input, lanes, fold) ? 0 : lane_bytes;
  job.conjugate = problem.conjugate;
  job.unsigned_zero = problem.unsigned_zero;
  job.divisor = problem.op == ReduceOp::mean || problem.op == ReduceOp::variance ? problem.divisor : 1;
  job.state_bytes = fold == fold_index ? 8 : lane_bytes;
  job.planes = fold == fold_variance                                          ? 4
               : fold == fold_index || fold == fold_norm || is_complex(input) ? 2
                                                                              : 1;

  // Floats are reversed by their sign, and integers by all their bits. Without its top bit inverted, a u64
  // would not sort as an i64.
  if (problem.op == ReduceOp::min || problem.op == ReduceOp::argmin) {
    job.reversal = lanes == Type::i64 ? -1 : lanes == Type::f64 ? INT64_MIN : INT32_MIN;
  }
  if (selects && input == Type::u64) job.reversal ^= INT64_MIN;
}

/// Broadcast axes count as the farthest.
std::int64_t distance(const ReduceAxis& axis) {
  return axis.step.input == 0 ? INT64_MAX : std::abs(axis.step.input);
}

/// Whether each step along the lines starts where the one before ends, with no gaps between lines.
bool steps_adjoin(const ReduceLayout& layout) {
  const ReducePlace run = layout.across[0].extent * layout.across[0].step;
  return layout.joined == 0 && layout.along.step.input == run.input && layout.along.step.other == run.other;
}

/// Whether lanes lie across the lines. They go where memory is adjacent, unless too few values lie there to
/// fill them. That may reorder the axes.
bool orient(ReduceLayout& layout) {
  if (layout.lines == 1) return false;
  ReduceAxis& nearest = layout.across[0];
  if (distance(nearest) < distance(layout.along)) {
    if (nearest.extent >= group_lanes) return true;
    if (steps_adjoin(layout) && layout.along.extent * nearest.extent >= narrow_strip) return true;
    if (layout.joined != 0) {  // As in the RGB of RGBA: a lane for each pixel, and a row for each channel.
      std::swap(layout.along, nearest);
      layout.lines = layout.lines / layout.along.extent * nearest.extent;
      return true;
    }
  }
  if (layout.along.extent >= group_lanes) return false;
  if (nearest.extent < group_lanes) {
    const std::span across{layout.across, static_cast<std::size_t>(layout.across_rank)};
    std::swap(nearest, *std::ranges::max_element(across, {}, &ReduceAxis::extent));
  }
  return true;
}

/// The step from a line to the next in its run, with that of the index.
ReducePlace next_line(const ReduceLayout& layout) {
  const ReducePlace& step = layout.across[0].step;
  return {step.input, step.other, layout.joined != 0 ? step.result : 0};
}

/// How many pieces a line may be cut into.
std::int64_t most_pieces(const ReduceLayout& layout) {
  const std::int64_t results = layout.joined != 0 ? 1 : layout.lines;
  return std::max<std::int64_t>(
      std::min(divide_up(layout.along.extent, min_piece), max_kept_states / results), 1);
}

/// Sets the lanes and the batch of lines that lie side by side.
void shape_strips(FoldJob& job) {
  const std::int64_t run_lines = job.layout.across[0].extent;
  // Strips narrow where there would be few tasks, or where states are as many as values and should stay in
  // the first-level cache.
  const std::int64_t shared_out = job.layout.along.extent <= group_rows
                                      ? min_strip
                                      : job.layout.lines * most_pieces(job.layout) / (enough_tasks / 4);
  job.batch = std::min({run_lines, power_of_two_from(std::max(shared_out, min_strip)),
                        max_strip_bytes / std::max(job.input_bytes, job.state_bytes)});
  job.lane = next_line(job.layout);
  if (run_lines >= narrow_strip || !steps_adjoin(job.layout)) return;
  // A row is then whole groups. Its lanes count through the lines and then along them, and so does the index.
  job.abreast =
      static_cast<std::int32_t>(std::max(power_of_two_from(narrow_strip / run_lines),
                                         group_lanes / std::gcd(run_lines, std::int64_t{group_lanes})));
  job.index_divisor = run_lines;
  job.lane.result = job.layout.along.step.result;
  job.layout.along.step.result *= run_lines;
}

void shape_lines(FoldJob& job) {
  const ReduceAxis& along = job.layout.along;
  const std::int64_t run_lines = job.layout.across[0].extent;
  job.walk = walk_lines;
  if (along.extent <= group_values) {
    job.batch = job.batch_step = std::min(run_lines, short_batch);
    job.batches_per_run = divide_up(run_lines, job.batch);
    job.ahead = divide_up(prefetch_bytes, along.extent * job.input_bytes) * next_line(job.layout);
  } else {
    job.batch = std::min<std::int64_t>(run_lines, best_streams);
    // An odd distance spreads the lines over the sets of the caches.
    job.batches_per_run = job.line_step = divide_up(run_lines, job.batch) | 1;
    job.ahead = group_values * along.step;
  }
  job.group = job.line_step * next_line(job.layout);
}

void shape_streams(FoldJob& job) {
  job.walk = walk_streams;
  job.batch_step = job.batch;
  job.batches_per_run = divide_up(job.layout.across[0].extent, job.batch);
  // More rows mean fewer states to merge, which counts for more where narrow types make arithmetic bind. But
  // rows that are whole pages apart all fall in one set of a cache.
  const bool memory_binds = job.input_bytes >= 4 && job.widened_bytes == 0;
  const bool rows_collide = job.abreast == 1 && job.layout.along.step.input % 2048 == 0;
  const bool one_tile = job.layout.along.extent <= group_rows;
  job.tile_rows = !one_tile && (memory_binds || rows_collide) ? best_streams : group_rows;
  job.group = group_lanes * job.lane;
  job.ahead = prefetch_bytes / job.tile_rows / job.input_bytes * job.lane;
}

void shape_tiles(FoldJob& job) {
  if (orient(job.layout)) {
    shape_strips(job);
    return shape_streams(job);
  }
  job.lane = job.layout.along.step;
  if (job.layout.along.extent < long_line && job.layout.lines > 1) return shape_lines(job);
  const bool widens = job.layout.along.extent >= uncached_line && job.planes <= 2 && job.input_bytes >= 4;
  job.abreast = static_cast<std::int32_t>(widens ? wide_strip / job.planes : narrow_strip);
  shape_streams(job);
}

void share_out(FoldJob& job) {
  const ReduceLayout& layout = job.layout;
  const std::int64_t length = layout.along.extent;

  job.batches = layout.lines / layout.across[0].extent * job.batches_per_run;

  const std::int64_t wanted_pieces = std::min(divide_up(enough_tasks, job.batches), most_pieces(layout));
  // Powers of two keep the tree over the pieces balanced, and leave only the last with a ragged end.
  job.piece_length =
      power_of_two_from(std::max({divide_up(length, wanted_pieces), min_task_values / job.batch, min_piece}));
  job.pieces = divide_up(length, job.piece_length);
  job.task_batches = 1;
  if (layout.joined != 0) {
    job.task_batches = power_of_two_from(
        std::max(divide_up(job.batches, enough_tasks), min_task_values / (job.batch * length)));
  }
  job.tasks = divide_up(job.batches, job.task_batches) * job.pieces;
  job.slices = layout.joined != 0 ? job.tasks : job.pieces;
}

}  // namespace

FoldJob plan(const ReduceProblem& problem) {
  FoldJob job{};
  job.batch = job.batch_step = job.line_step = job.index_divisor = job.abreast = 1;
  choose_arithmetic(problem, job);
  job.layout = problem.layout;
  const auto to_bytes = [&](ReducePlace& place) {
    place.input *= job.input_bytes;
    place.other = problem.other ? place.other * job.input_bytes : 0;
  };
  to_bytes(job.layout.first);
  to_bytes(job.layout.along.step);
  for (ReduceAxis& axis : job.layout.across) to_bytes(axis.step);

  shape_tiles(job);
  share_out(job);

  const std::int64_t states = job.batch * (job.walk == walk_lines ? group_lanes : job.abreast);
  // The margin takes vectors that run past the end, and keeps the planes in different sets of the cache.
  job.plane_bytes =
      static_cast<std::int32_t>((round_up(states, group_lanes) + 2 * group_lanes) * job.state_bytes);
  // All but the last few tiles of a piece take at least a step for each of their rows.
  const std::int64_t tiles = std::min(job.piece_length, job.layout.along.extent) / best_streams + 8;
  const auto pushes = static_cast<std::uint64_t>(std::max(job.task_batches * tiles, job.slices));
  job.levels = static_cast<std::int32_t>(std::bit_width(pushes)) + 1;
  job.work_bytes = round_up(staging_areas * staging_bytes + job.levels * job.planes * job.plane_bytes, 128);
  return job;
}

}  // namespace troika::kernels::folding
