#include <fmt/core.h>

#include "embedded/convolve/strips.cu.hpp"
#include "embedded/convolve/window.cu.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/convolve/gpu.hpp"

namespace troika::kernels {

void convolve_cuda(const Queue& queue, const ConvolveProblem& problem) {
  const Device& device = queue.device();
  if (suits_window(problem)) {
    const std::string name = fmt::format("convolve_window_{}", problem.taps->rows);
    launch_window(queue, cuda_kernel(device, embedded::convolve_window_cu, name), problem);
  } else {
    launch_strips(queue, cuda_kernel(device, embedded::convolve_strips_cu, "convolve_strips"), problem);
  }
}

}  // namespace troika::kernels
