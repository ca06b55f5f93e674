// What the CUDA and the OpenCL version share on the host.
#pragma once

#include <string_view>

#include "kernels/reduce/problem.hpp"

namespace troika::kernels {

[[nodiscard]] std::string_view gpu_kernel_name(ReduceOp op);

/// Runs `kernel` over the input and, unless one block did that, once more over the blocks' results.
void launch_tree(const Queue& queue, const Kernel& kernel, const ReduceProblem& problem);

}  // namespace troika::kernels
