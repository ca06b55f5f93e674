#include "kernels/matmul/cuda.hpp"

#include <algorithm>

#include "embedded/matmul/simt.cu.hpp"
#include "embedded/matmul/slices.cu.hpp"
#include "embedded/matmul/tensor_sm80.cu.hpp"
#include "kernels/common/programs.hpp"

namespace troika::kernels {
namespace {

/// A null pointer, in place of a flag's Buffer.
constexpr std::uint64_t no_flag = 0;

void launch_fma(const Queue& queue, const MatmulProblem& problem, const MatmulPlan& plan, Argument wanted) {
  const MatmulJob job = job_of(problem, plan);
  launch_job(queue,
             cuda_kernel(queue.device(), embedded::matmul_simt_cu, cuda_kernel_name(*plan.variant, problem)),
             {.grid = {job.shares}, .block = {block_threads(*plan.variant)}}, job, problem, problem.a.buffer,
             problem.b.buffer, problem.c.buffer, wanted);
}

void launch_mma(const Queue& queue, const MatmulProblem& problem, const MatmulPlan& plan) {
  const MatmulVariant& variant = *plan.variant;
  const MatmulJob job = job_of(problem, plan);
  launch_job(queue,
             cuda_kernel(queue.device(), embedded::matmul_tensor_sm80_cu, cuda_kernel_name(variant, problem)),
             {.grid = {job.shares},
              .block = {block_threads(variant)},
              .shared_bytes = mma_shared_bytes(variant, is_row_major(problem.a), !is_row_major(problem.b))},
             job, problem, problem.a.buffer, problem.b.buffer, problem.c.buffer);
}

/// Only the device learns whether the values can be split, so both products are queued, and a flag picks one.
void multiply_split(const Queue& queue, const MatmulProblem& problem, const MatmulPlan& plan) {
  const Buffer unfit = queue.scratch(sizeof(int));
  queue.fill(unfit, 0);
  launch_wgmma(queue, split_on_cuda(queue, problem, unfit), plan, unfit);
  const auto largest_fma = std::ranges::find(cuda_variants().all, MatmulMethod::fma, &MatmulVariant::method);
  launch_fma(queue, problem, {&*largest_fma, 1, problem.k}, unfit);
}

void multiply(const Queue& queue, const MatmulProblem& problem, const MatmulPlan& plan) {
  const MatmulVariant& variant = *plan.variant;
  if (variant.method == MatmulMethod::fma) return launch_fma(queue, problem, plan, no_flag);
  if (variant.precision == Precision::split) return multiply_split(queue, problem, plan);
  const MatmulProblem repacked = repack_on_cuda(queue, problem, variant);
  if (variant.method == MatmulMethod::mma) return launch_mma(queue, repacked, plan);
  launch_wgmma(queue, repacked, plan, no_flag);
}

Kernel slices_kernel(const Device& device, Type type) {
  return cuda_kernel(device, embedded::matmul_slices_cu, std::string{"add_slices_"}.append(name_of(type)));
}

constexpr GpuMatmul on_cuda{cuda_variants, multiply, slices_kernel};

}  // namespace

const MatmulVersion matmul_cuda = gpu_version<on_cuda>;

}  // namespace troika::kernels
