#pragma once

#include "troika/program.hpp"

namespace troika::probing {

/// The probes' kernels on the CPU backend, for the instruction set that is the best one now.
struct CpuProbes {
  Program program;
  int f32_lanes;
  int f64_lanes;
};

[[nodiscard]] CpuProbes cpu_probes(const Device& device);

}  // namespace troika::probing
