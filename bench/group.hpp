// The benchmarks of a DeviceGroup, on host data.
#pragma once

#include <string>
#include <vector>

#include "bench/timing.hpp"

namespace troika::bench {

/// `job` is convolve-N, matmul-N, sum-N or fft-N, on N x N f32 values.
void add_group_benchmarks(const std::string& job, const std::vector<Target>& targets);

}  // namespace troika::bench
