// What the CUDA and the OpenCL version share on the host.
#pragma once

#include "kernels/reduce/pairwise.hpp"
#include "kernels/reduce/problem.hpp"

namespace troika::kernels {

/// One of job.h's FOLD_ values.
[[nodiscard]] int gpu_fold(const ReduceProblem& problem);
/// One of job.h's ENCODING_ values.
[[nodiscard]] int gpu_encoding(Type type);

/// Runs `kernel` over the input, and then over the states that it leaves until they are results.
void reduce_in_tiles(const Queue& queue, const Kernel& kernel, const ReduceProblem& problem);

/// Runs `kernel`, which is one of pairwise_tiles.h.
void add_pairwise_in_tiles(const Queue& queue, const Kernel& kernel, const PairwisePass& pass);

}  // namespace troika::kernels
