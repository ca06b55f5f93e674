#include "kernels/matmul/cuda.hpp"

#include "embedded/matmul/simt.cu.hpp"
#include "embedded/matmul/slices.cu.hpp"
#include "embedded/matmul/tensor_sm80.cu.hpp"
#include "kernels/common/programs.hpp"

namespace troika::kernels {
namespace {

void launch_fma(const Queue& queue, const MatmulProblem& problem, const MatmulPlan& plan,
                const Condition& condition) {
  const MatmulJob job = job_of(problem, plan);
  launch_job(queue,
             cuda_kernel(queue.device(), embedded::matmul_simt_cu, cuda_kernel_name(*plan.variant, problem)),
             {.grid = {job.shares}, .block = {block_threads(*plan.variant)}}, job, problem, problem.a.buffer,
             problem.b.buffer, problem.c.buffer, condition.flag, condition.value);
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

void multiply(const Queue& queue, const MatmulProblem& problem, const MatmulPlan& plan,
              const Condition& condition) {
  if (plan.variant->precision == Precision::split) return launch_wgmma(queue, problem, plan, condition);
  const MatmulProblem repacked = repack_on_cuda(queue, problem, plan);
  switch (plan.variant->method) {
    case MatmulMethod::fma: return launch_fma(queue, repacked, plan, condition);
    case MatmulMethod::mma: return launch_mma(queue, repacked, plan);
    case MatmulMethod::wgmma: return launch_wgmma(queue, repacked, plan, condition);
  }
}

void run_if(const Condition& condition, const Queue& queue, const MatmulProblem& problem,
            const MatmulPlan& plan) {
  if (plan.slices == 1) return multiply(queue, problem, plan, condition);
  const MatmulProblem sliced = sliced_problem(queue, problem, plan);
  multiply(queue, sliced, plan, condition);
  const std::string name = std::string{"add_slices_"}.append(name_of(problem.type));
  add_slices(queue, cuda_kernel(queue.device(), embedded::matmul_slices_cu, name), problem, plan,
             sliced.c.buffer, condition.flag, condition.value);
}

/// Only the device learns whether the values can be split. So the true f32 product is queued too, and a flag
/// picks one of them.
void run_split(const Queue& queue, const MatmulProblem& problem, const MatmulPlan& plan) {
  const Buffer unfit = queue.scratch(sizeof(int));
  queue.fill(unfit, 0);
  run_if({unfit, 0}, queue, split_on_cuda(queue, problem, unfit), plan);

  MatmulProblem full = problem;
  full.precision = Precision::full;
  full.variant = {};
  MatmulPlan full_plan = plan_matmul(cuda_variants(), full, queue.device().info());
  full_plan.repacks = false;  // It changes no bit, and the parts have taken the workspace.
  run_if({unfit, 1}, queue, full, full_plan);
}

void run_plan(const Queue& queue, const MatmulProblem& problem, const MatmulPlan& plan) {
  if (plan.variant->precision == Precision::split) return run_split(queue, problem, plan);
  constexpr std::uint64_t null_pointer = 0;
  run_if({null_pointer, 0}, queue, problem, plan);
}

}  // namespace

const MatmulVersion matmul_cuda = gpu_version<cuda_variants, run_plan>;

}  // namespace troika::kernels
