// How both versions for CPUs share out a pairwise sum.
#pragma once

#include "kernels/reduce/pairwise.hpp"

namespace troika::kernels {

struct PairwiseWalk {
  PairwiseWalkJob job;
  std::int64_t tasks;
};

[[nodiscard]] PairwiseWalk plan_walk(const PairwisePass& pass, std::int64_t most_tasks);

}  // namespace troika::kernels
