#include "embedded/convolve/strips_gpu.cl.hpp"
#include "embedded/convolve/window_gpu.cl.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/convolve/gpu.hpp"

namespace troika::kernels {

void convolve_opencl_gpu(const Queue& queue, const ConvolveProblem& problem) {
  const Device& device = queue.device();
  if (suits_window(problem)) {
    const std::vector<Define> side{{"SIDE", problem.taps->rows}};
    launch_window(queue, opencl_kernel(device, embedded::convolve_window_gpu_cl, "convolve_window", side),
                  problem);
  } else {
    launch_strips(queue, opencl_kernel(device, embedded::convolve_strips_gpu_cl, "convolve_strips"), problem);
  }
}

}  // namespace troika::kernels
