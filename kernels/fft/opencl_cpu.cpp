#include "embedded/fft/lines_cpu.cl.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/fft/cpu_plan.hpp"

namespace troika::kernels {

void fft_opencl_cpu(const Queue& queue, const FftProblem& problem) {
  fft_in_lines(
      queue, problem,
      {[](const Device& device) { return opencl_kernel(device, embedded::fft_lines_cpu_cl, "fft_rows"); },
       [](const Device& device) {
         return opencl_kernel(device, embedded::fft_lines_cpu_cl, "fft_columns");
       }});
}

}  // namespace troika::kernels
