// The choices that CUDA and OpenCL on GPUs share.
#pragma once

#include <string_view>

#include "kernels/scan/passes.hpp"

namespace troika::kernels::scanning {

struct TileKernels {
  int thread_bits;
  /// Whether a block that has started keeps running while others wait for it. Only then is "scan_chained"
  /// asked for, besides "scan_tiles".
  bool guarantees_progress;
  std::function<Kernel(std::string_view name)> find;
};

void scan_in_tiles(const Queue& queue, const ScanProblem& problem, const TileKernels& kernels);

}  // namespace troika::kernels::scanning
