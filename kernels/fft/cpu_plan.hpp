// A pass as launches of the kernel in cpu_passes.h, whether TBB or OpenCL drives it.
#pragma once

#include "kernels/fft/cpu_job.h"
#include "kernels/fft/cpu_layout.hpp"

namespace troika::kernels::fft_lines {

/// A sheet as it is for a table, until `place` says where else it lies.
[[nodiscard]] Sheet sheet_of(FftForm form, std::int64_t count, bool conjugate, std::int64_t lanes,
                             std::int64_t run, std::int64_t length);
void place(Sheet& sheet, const FftPlace& where);

/// FftVersion::prepare, for a kernel with the parameters of the one in lines_cpu.cl.
[[nodiscard]] FftLauncher prepare(const Device& device, const FftPass& pass, const Kernel& kernel);

}  // namespace troika::kernels::fft_lines
