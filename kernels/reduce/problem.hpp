#pragma once

#include "troika/queue.hpp"
#include "troika/reduce.hpp"

namespace troika::kernels {

/// `input` is f32, one-dimensional, contiguous and not empty, at any offset. `output` is one f32. It may lie
/// within `input`, so it is written only after all of `input` has been read.
struct ReduceProblem {
  Array input;
  Array output;
  ReduceOp op;
};

void reduce_cuda(const Queue& queue, const ReduceProblem& problem);
void reduce_opencl_gpu(const Queue& queue, const ReduceProblem& problem);
void reduce_opencl_cpu(const Queue& queue, const ReduceProblem& problem);
void reduce_cpu(const Queue& queue, const ReduceProblem& problem);

}  // namespace troika::kernels
