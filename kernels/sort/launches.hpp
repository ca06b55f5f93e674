// The launches of a sort, which CUDA and both OpenCL versions share.
#pragma once

#include <cstdint>

#include "kernels/sort/job.h"
#include "kernels/sort/problem.hpp"

namespace troika::kernels {

/// Sorts rows that fit in a block of `threads`, each of which holds `items` keys, with merge.h's kernel.
void sort_by_merging(const Queue& queue, const SortProblem& problem, const Kernel& kernel, int threads,
                     int items);

struct PassKernels {
  Kernel count;
  Kernel pass;
  int threads = sort_digits;
  std::int64_t tile_keys = 0;  ///< A chunk is whole tiles.
  /// Whether the kernels can look back, and a block that has started is sure to go on while others wait.
  bool may_look_back = false;
};

void sort_in_passes(const Queue& queue, const SortProblem& problem, const PassKernels& kernels);

/// The bytes of pass.h's Word for this problem, or 0 if keys move alone.
[[nodiscard]] int word_bytes(const SortProblem& problem);

}  // namespace troika::kernels
