// The parts of the CUDA version.
#pragma once

#include "kernels/matmul/gpu.hpp"

namespace troika::kernels {

/// A kernel's last two arguments. It does nothing unless the int in `flag` has this value, or `flag` is null.
struct Condition {
  Argument flag;
  int value;
};

[[nodiscard]] const MatmulVariants& cuda_variants();

/// The name of a variant's kernel for the problem's layouts.
[[nodiscard]] std::string cuda_kernel_name(const MatmulVariant& variant, const MatmulProblem& problem);

/// The problem with those operands repacked that the plan does not read as they lie.
[[nodiscard]] MatmulProblem repack_on_cuda(const Queue& queue, const MatmulProblem& problem,
                                           const MatmulPlan& plan);

/// The problem with each operand as its bf16 parts. Sets the int in `unfit` if they cannot stand for a value.
[[nodiscard]] MatmulProblem split_on_cuda(const Queue& queue, const MatmulProblem& problem,
                                          const Buffer& unfit);

/// For operands that are repacked or split as the plan needs.
void launch_wgmma(const Queue& queue, const MatmulProblem& problem, const MatmulPlan& plan,
                  const Condition& condition);

}  // namespace troika::kernels
