#include <algorithm>

#include "embedded/fft/stockham_gpu.cl.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/fft/gpu.hpp"

namespace troika::kernels {

void fft_opencl_gpu(const Queue& queue, const FftProblem& problem) {
  // This bounds a transform to the three stages that stockham_gpu.cl has.
  const int threads = std::min(queue.device().info().max_block_threads, 256);
  launch_passes(queue, problem, {.row_threads = threads, .column_threads = threads},
                [&](const FftBlock& block) {
                  return opencl_kernel(
                      queue.device(), embedded::fft_stockham_gpu_cl, "fft_pass",
                      {{"LENGTH", block.length}, {"COUNT", block.count}, {"BY_COLUMNS", block.by_columns}});
                });
}

}  // namespace troika::kernels
