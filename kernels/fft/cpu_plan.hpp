// A pass as launches of the kernel in cpu_passes.h, whether TBB or OpenCL drives it.
#pragma once

#include "kernels/fft/cpu_layout.hpp"

namespace troika::kernels::fft_lines {

/// FftVersion::prepare, for a kernel with the parameters of the one in lines_cpu.cl.
[[nodiscard]] FftLauncher prepare(const Device& device, const FftPass& pass, const Kernel& kernel);

}  // namespace troika::kernels::fft_lines
