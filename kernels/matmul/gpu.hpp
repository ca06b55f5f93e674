// What the CUDA and the OpenCL version share on the host.
#pragma once

#include <array>

#include "kernels/matmul/job.h"
#include "kernels/matmul/mma_layout.h"
#include "kernels/matmul/plan.hpp"

namespace troika::kernels {

using PlanRunner = void (*)(const Queue& queue, const MatmulProblem& problem, const MatmulPlan& plan);

/// Plans the product and runs it: whole, or in pieces if it has too many tiles for one launch.
void plan_and_run(const MatmulVariants& variants, PlanRunner run, const Queue& queue,
                  const MatmulProblem& problem);

template <const MatmulVariants& (*variants)(), PlanRunner run>
inline constexpr MatmulVersion gpu_version{
    [](const Queue& queue, const MatmulProblem& problem) { plan_and_run(variants(), run, queue, problem); },
    [](const DeviceInfo& device, Type type, Precision precision, bool reproducible) {
      return variants().names(device, type, precision, reproducible);
    },
    [](const DeviceInfo& device, Precision precision) {
      return variants().has_precision(device, precision);
    }};

[[nodiscard]] MatmulJob job_of(const MatmulProblem& problem, const MatmulPlan& plan);

/// A block's rows, columns and depth, and a patch's rows and columns.
using TileShape = std::array<int, 5>;

[[nodiscard]] MatmulVariant fma_variant(Type type, TileShape shape, TileCosts costs);
[[nodiscard]] MatmulVariant mma_variant(MmaForm form, TileShape shape, int stages, TileCosts costs);

/// Threads in a block of any kernel but a wgmma one.
[[nodiscard]] int block_threads(const MatmulVariant& variant);

/// The shared memory of an mma kernel.
[[nodiscard]] std::size_t mma_shared_bytes(const MatmulVariant& variant, bool a_along_k, bool b_along_k);
/// The same, for the layout that takes the most.
[[nodiscard]] std::size_t mma_shared_bytes(const MatmulVariant& variant);

/// Launches a kernel that takes the job, alpha and beta in the sums' type, and then the rest.
template <typename... Rest>
void launch_job(const Queue& queue, const Kernel& kernel, const Launch& launch, const MatmulJob& job,
                const MatmulProblem& problem, const Rest&... rest) {
  if (problem.type == Type::f64)
    return queue.launch(kernel, launch, job, problem.alpha, problem.beta, rest...);
  queue.launch(kernel, launch, job, static_cast<float>(problem.alpha), static_cast<float>(problem.beta),
               rest...);
}

/// The problem whose `c` is scratch memory for the bare sums, with a matrix for each slice.
[[nodiscard]] MatmulProblem sliced_problem(const Queue& queue, const MatmulProblem& problem,
                                           const MatmulPlan& plan);

[[nodiscard]] std::int64_t count_quads(const MatmulProblem& problem);
[[nodiscard]] Launch slices_launch(const Kernel& kernel, const MatmulProblem& problem,
                                   const MatmulPlan& plan);

/// Launches a kernel that adds up the slices in `sums` into the problem's c.
template <typename... Rest>
void add_slices(const Queue& queue, const Kernel& kernel, const MatmulProblem& problem,
                const MatmulPlan& plan, const Buffer& sums, const Rest&... rest) {
  launch_job(queue, kernel, slices_launch(kernel, problem, plan), job_of(problem, plan), problem,
             count_quads(problem), sums, problem.c.buffer, rest...);
}

}  // namespace troika::kernels
