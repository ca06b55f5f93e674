// How a convolution is cut up for a CPU, whether TBB or OpenCL drives it.
#pragma once

#include "kernels/convolve/problem.hpp"

namespace troika::kernels {

/// Launches `kernel(image, output, taps, ConvolveBands)` with a block for each band of the output, and shared
/// memory for its ring of input rows. A filter too large for the ring is applied in pieces, a launch each.
void convolve_in_bands(const Queue& queue, const ConvolveProblem& problem, const Kernel& kernel);

}  // namespace troika::kernels
