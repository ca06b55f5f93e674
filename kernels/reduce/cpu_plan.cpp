#include "kernels/reduce/cpu_plan.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <span>

#include "kernels/common/arithmetic.hpp"

namespace troika::kernels::folding {
namespace {

/// A line this long repays merging its lanes on its own.
constexpr std::int64_t long_line = 2048;
/// Short lines are taken together up to this many values,
constexpr std::int64_t short_batch_values = 8192;
/// but their states should stay in the first-level cache.
constexpr std::int64_t max_short_batch = 32;
/// Lines that lie side by side are taken in strips this wide, which the hardware's prefetchers can follow.
constexpr std::int64_t strip_bytes = 8192;
/// Rows that are far apart may all fall in one set of a cache, which has no more ways than this.
constexpr int distant_rows = 8;
/// Fewer lines side by side than this are widened to it, if their steps adjoin.
constexpr std::int64_t narrow_strip = 256;
constexpr std::int64_t prefetch_bytes = 8192;

/// A task is at least this many values, if there are as many.
constexpr std::int64_t min_task_values = 65536;
/// Lines are cut into pieces until there are this many tasks, or this many states to keep between launches.
constexpr std::int64_t enough_tasks = 1024;
constexpr std::int64_t max_kept_states = 1 << 17;

ReducePlace operator*(std::int64_t count, const ReducePlace& step) {
  return {count * step.input, count * step.other, count * step.result};
}

std::int64_t power_of_two_from(std::int64_t value) {
  return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(value)));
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
  job.widened_bytes = is_wide ? 0 : lane_bytes;
  job.folds_bytes = input == Type::u8 && (fold == fold_sum || fold == fold_extreme);
  job.conjugate = problem.conjugate;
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

/// Lanes go where memory is adjacent, unless too few values lie there to fill them. That may reorder the
/// axes.
Walk choose_walk(ReduceLayout& layout) {
  ReduceAxis& nearest = layout.across[0];
  const Walk along = layout.along.extent >= long_line || layout.lines == 1 ? walk_long : walk_short;
  if (layout.lines == 1) return along;
  if (distance(nearest) < distance(layout.along)) {
    if (nearest.extent >= group_lanes) return walk_across;
    if (steps_adjoin(layout) && layout.along.extent * nearest.extent >= narrow_strip) return walk_across;
    if (layout.joined != 0) {  // As in the RGB of RGBA: a lane for each pixel, and a row for each channel.
      std::swap(layout.along, nearest);
      layout.lines = layout.lines / layout.along.extent * nearest.extent;
      return walk_across;
    }
  }
  if (layout.along.extent >= group_lanes) return along;
  if (nearest.extent < group_lanes) {
    const std::span across{layout.across, static_cast<std::size_t>(layout.across_rank)};
    std::swap(nearest, *std::ranges::max_element(across, {}, &ReduceAxis::extent));
  }
  return walk_across;
}

/// Sets the batch and the steps within a tile, and returns the most states that a tile has.
std::int64_t shape_tiles(FoldJob& job) {
  ReduceAxis& along = job.layout.along;
  const std::int64_t run_lines = job.layout.across[0].extent;
  ReducePlace next_line = job.layout.across[0].step;
  if (job.layout.joined == 0) next_line.result = 0;
  const std::int64_t ahead_values = prefetch_bytes / job.input_bytes;
  job.abreast = 1;
  job.index_divisor = 1;

  if (job.walk != walk_across) {
    job.lane = along.step;
    job.row = group_lanes * along.step;
    if (job.walk == walk_long) {
      job.batch = 1;
      job.group = group_values * along.step;
      job.ahead = ahead_values * along.step;
      return tile_groups * group_lanes;
    }
    job.batch = std::min({run_lines, short_batch_values / along.extent, max_short_batch});
    job.group = next_line;
    job.ahead = divide_up(ahead_values, along.extent) * next_line;
    return job.batch * group_lanes;
  }

  job.batch = std::min(run_lines, strip_bytes / std::max(job.input_bytes, job.state_bytes));
  job.lane = next_line;
  if (run_lines < narrow_strip && steps_adjoin(job.layout)) {
    // A row is then whole groups. Its lanes count through the lines and then along them, and so does the
    // index.
    job.abreast = static_cast<std::int32_t>(std::max<std::int64_t>(
        power_of_two_from(narrow_strip / run_lines),
        group_lanes >> std::min(std::countr_zero(static_cast<std::uint64_t>(run_lines)), 4)));
    job.index_divisor = run_lines;
    job.lane.result = along.step.result;
    along.step.result *= run_lines;
  }
  job.group = group_lanes * job.lane;
  job.row = job.abreast * along.step;
  job.tile_rows =
      std::abs(job.row.input) * group_rows <= strip_bytes * distant_rows / 2 ? group_rows : distant_rows;
  const std::int64_t width = job.batch * job.abreast;
  if (along.extent <= job.tile_rows || width * job.input_bytes > strip_bytes / 2) {
    job.ahead = ahead_values / std::min<std::int64_t>(along.extent, job.tile_rows) * job.lane;
  } else {
    job.ahead = job.tile_rows * job.row;
  }
  return width;
}

void share_out(FoldJob& job) {
  const ReduceLayout& layout = job.layout;
  const std::int64_t length = layout.along.extent;
  job.batches_per_run = divide_up(layout.across[0].extent, job.batch);
  job.batches = layout.lines / layout.across[0].extent * job.batches_per_run;

  const std::int64_t results = layout.joined != 0 ? 1 : layout.lines;
  const std::int64_t wanted_pieces =
      std::max<std::int64_t>(std::min(enough_tasks / job.batches, max_kept_states / results), 1);
  // Powers of two keep the tree over the pieces balanced, and leave only the last with a ragged end.
  job.piece_length = power_of_two_from(
      std::max({divide_up(length, wanted_pieces), min_task_values / job.batch, std::int64_t{group_values}}));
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
  choose_arithmetic(problem, job);
  job.layout = problem.layout;
  const auto to_bytes = [&](ReducePlace& place) {
    place.input *= job.input_bytes;
    place.other = problem.other ? place.other * job.input_bytes : 0;
  };
  to_bytes(job.layout.first);
  to_bytes(job.layout.along.step);
  for (ReduceAxis& axis : job.layout.across) to_bytes(axis.step);

  job.walk = choose_walk(job.layout);
  const std::int64_t states = shape_tiles(job);
  share_out(job);

  // The margin takes vectors that run past the end, and keeps the planes in different sets of the cache.
  job.plane_bytes =
      static_cast<std::int32_t>((round_up(states, group_lanes) + 2 * group_lanes) * job.state_bytes);
  // Every tile of a piece but the last three takes at least distant_rows steps.
  const std::int64_t tiles = std::min(job.piece_length, job.layout.along.extent) / distant_rows + 3;
  const auto pushes = static_cast<std::uint64_t>(std::max(job.task_batches * tiles, job.slices));
  job.levels = static_cast<std::int32_t>(std::bit_width(pushes)) + 1;
  job.work_bytes = round_up(staging_areas * staging_bytes + job.levels * job.planes * job.plane_bytes, 128);
  return job;
}

}  // namespace troika::kernels::folding
