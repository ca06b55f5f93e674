#include "embedded/convolve/bands_cpu.cl.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/convolve/cpu_plan.hpp"

namespace troika::kernels {

void convolve_opencl_cpu(const Queue& queue, const ConvolveProblem& problem) {
  const int width = queue.device().info().warp_width;
  const int float_lanes = width >= 16 ? 16 : width >= 8 ? 8 : 4;
  const int step_rows = float_lanes == 8 ? 3 : 4;  // AVX2 has half the registers of AVX-512 and NEON.
  const bool f64 = problem.image.type() == Type::f64;
  // Pixel types are arguments, so that there are few programs to compile.
  const Kernel kernel = opencl_kernel(queue.device(), embedded::convolve_bands_cpu_cl, "convolve_bands",
                                      {{"F64", f64},
                                       {"SEPARABLE", problem.taps->separable},
                                       {"LANES", f64 ? float_lanes / 2 : float_lanes},
                                       {"STEP_ROWS", step_rows}});
  convolve_in_bands(queue, problem, kernel, step_rows);
}

}  // namespace troika::kernels
