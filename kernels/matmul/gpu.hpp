// What the CUDA and the OpenCL version share on the host.
#pragma once

#include <span>

#include "kernels/matmul/problem.hpp"

namespace troika::kernels {

/// A block's tile of C, the steps of k that it holds at once, and a thread's patch.
struct MatmulTile {
  int rows;
  int columns;
  int depth;
  int patch_rows;
  int patch_columns;
  /// Its rate on a full device, relative to the other tiles of its list.
  double speed;
};

/// The tile that should finish first. Large ones are faster, but may leave multiprocessors idle.
[[nodiscard]] const MatmulTile& best_tile(std::span<const MatmulTile> tiles, const MatmulProblem& problem,
                                          const DeviceInfo& device);

void launch_tiles(const Queue& queue, const Kernel& kernel, const MatmulTile& tile,
                  const MatmulProblem& problem);

}  // namespace troika::kernels
