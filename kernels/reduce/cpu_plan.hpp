#pragma once

#include "kernels/reduce/cpu_job.h"
#include "kernels/reduce/problem.hpp"

namespace troika::kernels::folding {

/// The first launch's job. It depends on the problem alone, so that results do not depend on the threads.
[[nodiscard]] FoldJob plan(const ReduceProblem& problem);

/// Calls `launch(job, other, slices)` for the one or two launches of `job`, with the second operand's buffer
/// and that of the slices' states. The input stands in for a buffer that is not used.
template <typename Launcher>
void for_each_launch(const Queue& queue, const ReduceProblem& problem, FoldJob job, const Launcher& launch) {
  const Buffer& other = problem.other ? problem.other->buffer() : problem.input.buffer();
  if (job.slices == 1) return launch(job, other, problem.input.buffer());
  const std::int64_t states = job.tasks * (job.layout.joined != 0 ? 1 : job.batch);
  const Buffer slices = queue.scratch(states * job.planes * job.state_bytes);
  launch(job, other, slices);
  job.merges_slices = 1;
  job.tasks /= job.slices;
  launch(job, other, slices);
}

}  // namespace troika::kernels::folding
