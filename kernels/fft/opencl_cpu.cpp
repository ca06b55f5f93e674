#include "embedded/fft/lines_cpu.cl.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/fft/cpu_plan.hpp"

namespace troika::kernels {
namespace {

// With the kernel's seven pointers and its scale, within what every OpenCL device takes as arguments.
static_assert(sizeof(fft_lines::Job) + 8 * sizeof(double) <= 1024);

FftLauncher prepare_in_lines(const Device& device, const FftPass& pass) {
  return fft_lines::prepare(
      device, pass,
      opencl_kernel(device, embedded::fft_lines_cpu_cl, "fft_lines", {{"F64", pass.type == Type::c64}}));
}

}  // namespace

const FftVersion fft_opencl_cpu{
    .cost = fft_lines::cost, .prepare = prepare_in_lines, .largest_prime = fft_lines::max_prime};

}  // namespace troika::kernels
