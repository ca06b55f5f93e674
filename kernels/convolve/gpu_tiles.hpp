// The host's side of the kernels for any filter, for CUDA and OpenCL alike.
#pragma once

#include "kernels/convolve/problem.hpp"

namespace troika::kernels {

/// Gives convolve_separable or convolve_dense, for sums of f64 or of f32.
using TileKernel = Kernel (*)(const Device& device, bool separable, bool f64);

void convolve_in_tiles(const Queue& queue, const ConvolveProblem& problem, TileKernel kernel_of);

}  // namespace troika::kernels
