// How the CPU backend and OpenCL on a CPU cut a scan into tasks.
#pragma once

#include "kernels/scan/passes.hpp"

namespace troika::kernels::scanning {

struct CpuPlan {
  ScanCpuJob job;
  /// A block for each task, with shared memory for its stacks.
  Launch launch;
};

[[nodiscard]] CpuPlan plan_for_cpu(const DeviceInfo& device, const ScanProblem& problem);

}  // namespace troika::kernels::scanning
