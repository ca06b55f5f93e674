// A filter's frequency response on a tile, computed on the host and kept on the device.
#pragma once

#include "kernels/convolve/spectral.hpp"
#include "kernels/fft/cpu_job.h"

namespace troika::kernels {

/// As spectral_filter takes it: complex, of shape (rows, columns / 2 + 1).
[[nodiscard]] Array half_response(const Device& device, const ConvolveProblem& problem, const Tiling& tiling);

struct FusedStages {
  fft_lines::Stages down, across;
};

/// What the fused version transforms a tile with.
struct FusedTables {
  FusedStages stages;
  Buffer twiddles, orders;  ///< As fft_lines::Tables gives them.
  /// Scrambled both ways, and with the inverse's scale. A line's lanes are rows, and the lines of all columns
  /// follow each other.
  Buffer response;
};

[[nodiscard]] FusedTables fused_tables(const Device& device, const ConvolveProblem& problem,
                                       const Tiling& tiling);

}  // namespace troika::kernels
