#include <fmt/core.h>

#include "embedded/fft/stockham.cu.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/fft/gpu.hpp"

namespace troika::kernels {

void fft_cuda(const Queue& queue, const FftProblem& problem) {
  // These bound the lengths to those that stockham.cu compiles.
  launch_passes(queue, problem, {.row_threads = 1024, .column_threads = 512}, [&](const FftBlock& block) {
    const std::string name = fmt::format("fft_{}_{}", block.by_columns ? "columns" : "rows", block.length);
    return cuda_kernel(queue.device(), embedded::fft_stockham_cu, name);
  });
}

}  // namespace troika::kernels
