#include "embedded/fft/lines_cpu.cl.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/fft/cpu_plan.hpp"

namespace troika::kernels {
namespace {

FftLauncher prepare_in_lines(const Device& device, const FftPass& pass) {
  return fft_lines::prepare(
      device, pass,
      opencl_kernel(device, embedded::fft_lines_cpu_cl, "fft_lines", {{"F64", pass.type == Type::c64}}));
}

}  // namespace

const FftVersion fft_opencl_cpu{fft_lines::cost, prepare_in_lines};

}  // namespace troika::kernels
