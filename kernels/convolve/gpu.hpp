// What the CUDA and the OpenCL version share on the host.
#pragma once

#include "kernels/convolve/problem.hpp"

namespace troika::kernels {

/// Whether the window kernel applies: a small square filter with a centre, on one channel that is not tiny.
[[nodiscard]] bool suits_window(const ConvolveProblem& problem);

void launch_window(const Queue& queue, const Kernel& kernel, const ConvolveProblem& problem);
void launch_strips(const Queue& queue, const Kernel& kernel, const ConvolveProblem& problem);

}  // namespace troika::kernels
