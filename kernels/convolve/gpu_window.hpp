// The host's side of the kernels for small square filters, for CUDA and OpenCL alike.
#pragma once

#include "kernels/convolve/problem.hpp"

namespace troika::kernels {

/// Whether one of them applies: the filter has a centre, and the image has packed pixels in aligned rows, is
/// not tiny, and is one channel of f32, or 1, 3 or 4 of u8.
[[nodiscard]] bool suits_window(const ConvolveProblem& problem);

/// `kernel` is convolve_window for f32 and convolve_bytes for u8.
void launch_window(const Queue& queue, const Kernel& kernel, const ConvolveProblem& problem);

}  // namespace troika::kernels
