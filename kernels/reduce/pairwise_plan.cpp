#include "kernels/reduce/pairwise_plan.hpp"

#include <algorithm>

#include "kernels/common/arithmetic.hpp"
#include "kernels/reduce/layout.hpp"

namespace troika::kernels {
namespace {

/// Fewer lines would leave most of a strip's lanes empty.
constexpr std::int64_t narrowest_strip = 8;
/// A strip of lines that do not interleave is read several times over, so it must stay in the first-level
/// cache.
constexpr std::int64_t cached_values = 2048;
constexpr std::int64_t prefetch_bytes = 1024;
constexpr std::int64_t min_task_values = 65536;

}  // namespace

PairwiseWalk plan_walk(const PairwisePass& pass, std::int64_t most_tasks) {
  const ReduceLayout& layout = pass.job.layout;
  const ReduceAxis& across = layout.across[0];
  const std::int64_t length = layout.along.extent;
  PairwiseWalkJob job{};
  job.width = 1;
  job.ahead = prefetch_bytes / static_cast<std::int64_t>(size_of(pass.input.type()));
  if (across.extent >= narrowest_strip && lines_interleave(layout)) {
    job.width = std::min<std::int64_t>(across.extent, pairwise_widest_strip);
    // Narrow strips fetch their next rows, and wide ones further along the same.
    job.ahead = job.width <= job.ahead ? pairwise_block * layout.along.step.input : job.ahead / 4;
  } else if (length < pairwise_strip_piece &&
             (across.extent >= narrowest_strip || length <= pairwise_block)) {
    job.width = std::min({across.extent, round_up(cached_values / length, pairwise_block),
                          std::int64_t{pairwise_widest_strip}});
    job.ahead = job.width * across.step.input;
  }
  job.sums = cut_into_pieces(pass.job, job.width == 1 ? pairwise_line_piece : pairwise_strip_piece);
  job.strips_per_run = divide_up(across.extent, job.width);
  job.strips = layout.lines / across.extent * job.strips_per_run;

  const std::int64_t units = job.strips * job.sums.pieces;
  job.task_units = divide_up(units, std::min(divide_up(layout.lines * length, min_task_values), most_tasks));
  return {job, divide_up(units, job.task_units)};
}

}  // namespace troika::kernels
