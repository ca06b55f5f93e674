// Reproducible reductions, each made of one or more pairwise sums.
#pragma once

#include <optional>

#include "kernels/reduce/pairwise_job.h"
#include "kernels/reduce/problem.hpp"

namespace troika::kernels {

/// One sum for each line. The arrays give buffers and their one type, f32 or f64, and the job gives every
/// offset and stride. The input stands in for an `other` that is not used.
struct PairwisePass {
  Array input;
  Array other;
  Array output;
  PairwiseJob job;
};

/// Runs a problem that adds floating values, and whose output overlaps no operand. It needs no layout.
void reduce_pairwise(const Queue& queue, const ReduceProblem& problem, std::optional<int> axis);

void add_pairwise_cuda(const Queue& queue, const PairwisePass& pass);
void add_pairwise_opencl_gpu(const Queue& queue, const PairwisePass& pass);
void add_pairwise_opencl_cpu(const Queue& queue, const PairwisePass& pass);
void add_pairwise_cpu(const Queue& queue, const PairwisePass& pass);

[[nodiscard]] PairwiseJob cut_into_pieces(PairwiseJob job, std::int64_t piece_length);

/// Finishes `pass` from the sums that `job`, which is its own job cut into pieces, has written.
void add_pieces(const Queue& queue, const PairwisePass& pass, const PairwiseJob& job, const Array& sums);

/// Calls `launch(output)` to run `job`, and then adds up its pieces if lines have several.
template <typename Launcher>
void launch_pieces(const Queue& queue, const PairwisePass& pass, const PairwiseJob& job,
                   const Launcher& launch) {
  if (job.pieces == 1) return launch(pass.output.buffer());
  const Array sums = queue.scratch(pass.input.type(), {job.layout.lines * job.pieces});
  launch(sums.buffer());
  add_pieces(queue, pass, job, sums);
}

}  // namespace troika::kernels
