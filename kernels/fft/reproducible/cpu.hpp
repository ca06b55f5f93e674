#pragma once

#include "troika/program.hpp"
#include "troika/type.hpp"

namespace troika::kernels::fft_reproducible {

/// The CPU backend's kernel, with the parameters of the one in passes_cpu.cl.
[[nodiscard]] Kernel highway_kernel(const Device& device, Type type);

}  // namespace troika::kernels::fft_reproducible
