// What the CUDA and the OpenCL version share on the host.
#pragma once

#include <array>

#include "kernels/matmul/job.h"
#include "kernels/matmul/mma_layout.h"
#include "kernels/matmul/plan.hpp"

namespace troika::kernels {

/// What each of the two does in its own way.
struct GpuMatmul {
  const MatmulVariants& (*variants)();
  /// Launches the plan's kernel, and first repacks any operand that needs it. `c` has a matrix for each
  /// slice.
  void (*multiply)(const Queue& queue, const MatmulProblem& problem, const MatmulPlan& plan);
  Kernel (*slices_kernel)(const Device& device, Type type);
};

void run_on_gpu(const GpuMatmul& gpu, const Queue& queue, const MatmulProblem& problem);

template <const GpuMatmul& gpu>
inline constexpr MatmulVersion gpu_version{
    [](const Queue& queue, const MatmulProblem& problem) { run_on_gpu(gpu, queue, problem); },
    [](const DeviceInfo& device, Type type, Precision precision) {
      return gpu.variants().names(device, type, precision);
    },
    [](const DeviceInfo& device, Precision precision) {
      return gpu.variants().has_precision(device, precision);
    }};

[[nodiscard]] MatmulJob job_of(const MatmulProblem& problem, const MatmulPlan& plan);

/// A block's rows, columns and depth, and a patch's rows and columns.
using TileShape = std::array<int, 5>;

[[nodiscard]] MatmulVariant fma_variant(Type type, TileShape shape, TileCosts costs);
[[nodiscard]] MatmulVariant mma_variant(MmaForm form, TileShape shape, int stages, TileCosts costs);

/// Threads in a block of an fma or mma kernel.
[[nodiscard]] int block_threads(const MatmulVariant& variant);

/// The shared memory of an mma kernel.
[[nodiscard]] std::size_t mma_shared_bytes(const MatmulVariant& variant, bool a_along_k, bool b_along_k);

/// Launches a kernel that takes the job, alpha and beta in the sums' type, and then the rest.
template <typename... Rest>
void launch_job(const Queue& queue, const Kernel& kernel, const Launch& launch, const MatmulJob& job,
                const MatmulProblem& problem, const Rest&... rest) {
  if (problem.type == Type::f64)
    return queue.launch(kernel, launch, job, problem.alpha, problem.beta, rest...);
  queue.launch(kernel, launch, job, static_cast<float>(problem.alpha), static_cast<float>(problem.beta),
               rest...);
}

}  // namespace troika::kernels
