#pragma once

#include "backends/cpu/device.hpp"

namespace troika::backend::cpu {

/// Calls a kernel of this backend once a block, spread over the calling thread's arena.
void run_grid(const KernelCall& call, SharedMemory& shared_memory);

}  // namespace troika::backend::cpu
