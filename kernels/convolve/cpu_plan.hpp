// How a convolution is cut up for a CPU, whether TBB or OpenCL drives it.
#pragma once

#include "kernels/convolve/problem.hpp"
#include "kernels/convolve/samples.h"

namespace troika::kernels {

/// A smaller output is left in the caches.
inline constexpr std::size_t min_streamed_bytes = 8 << 20;

[[nodiscard]] ConvolveFrame frame_of(const ConvolveProblem& problem);

/// Launches `kernel(image, output, taps, ConvolveBands, border_value)` with a block for each band of the
/// output, and shared memory for its work. The kernel computes `step_rows` rows at a time, at most four.
void convolve_in_bands(const Queue& queue, const ConvolveProblem& problem, const Kernel& kernel,
                       int step_rows);

}  // namespace troika::kernels
