// The FFT method, which spectral_job.h describes.
#pragma once

#include <cstdint>
#include <optional>

#include "kernels/common/arithmetic.hpp"
#include "kernels/convolve/problem.hpp"
#include "kernels/convolve/spectral_job.h"

namespace troika::kernels {

struct Tiling {
  static constexpr std::int64_t min_side = 16;

  /// The sides of the transform: multiples of min_side, smooth, and no less than the filter's.
  std::int64_t rows, columns;
  /// Whether the CPU backend takes each tile through everything at once, in a thread's work memory. Such a
  /// tile is two real ones, one above the other, and holds `channels` channels.
  bool fused = false;
  std::int64_t channels = 1;

  [[nodiscard]] std::int64_t step_down(const Taps& taps) const {
    return (fused ? 2 : 1) * (rows - taps.rows + 1);
  }
  [[nodiscard]] std::int64_t step_across(const Taps& taps) const {
    // Whole cache lines are faster to write, and worth a few columns of a wide tile.
    const std::int64_t most = columns - taps.columns + 1;
    return fused && most >= 4 * min_side ? most / min_side * min_side : most;
  }
  [[nodiscard]] std::int64_t count(const ConvolveProblem& problem) const {
    const Shape& shape = problem.image.shape();
    return shape[0] * divide_up(shape[1], step_down(*problem.taps)) *
           divide_up(shape[2], step_across(*problem.taps)) * (shape[3] / channels);
  }
};

/// The tiling that is estimated to be fastest, or none for the direct method.
[[nodiscard]] std::optional<Tiling> choose_tiling(const DeviceInfo& device, const ConvolveProblem& problem);

/// For all of the problem's tiles.
[[nodiscard]] SpectralJob spectral_job(const ConvolveProblem& problem, const Tiling& tiling);

/// On any backend: a chunk of tiles at a time, through spectral_filter.
void convolve_in_chunks(const Queue& queue, const ConvolveProblem& problem, const Tiling& tiling);

void convolve_fused(const Queue& queue, const ConvolveProblem& problem, const Tiling& tiling);

}  // namespace troika::kernels
