#pragma once

#include <cstdint>

#include "kernels/random/job.h"
#include "troika/queue.hpp"

namespace troika::kernels {

/// At least one element to write, and all of them in a row.
struct RandomProblem {
  Buffer output;
  drawing::RandomJob job;
  int real_bytes;  ///< Which kernel runs: 8 for f64, and 4 for every other type.

  /// How many of runs.h's tasks there are on a CPU.
  [[nodiscard]] std::int64_t tasks() const {
    return (job.pieces - 1) / (std::int64_t{drawing::pieces_of_run} * drawing::runs_of_task) + 1;
  }
};

void random_cuda(const Queue& queue, const RandomProblem& problem);
void random_opencl_gpu(const Queue& queue, const RandomProblem& problem);
void random_opencl_cpu(const Queue& queue, const RandomProblem& problem);
void random_cpu(const Queue& queue, const RandomProblem& problem);

}  // namespace troika::kernels
