#include "embedded/convolve/bands_cpu.cl.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/convolve/cpu_plan.hpp"

namespace troika::kernels {

void convolve_opencl_cpu(const Queue& queue, const ConvolveProblem& problem) {
  convolve_in_bands(queue, problem,
                    opencl_kernel(queue.device(), embedded::convolve_bands_cpu_cl, "convolve_bands",
                                  {{"LANES", queue.device().info().warp_width}}));
}

}  // namespace troika::kernels
