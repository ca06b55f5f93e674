// The benchmarks of the runtime's own costs.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "bench/timing.hpp"

namespace troika::bench {

// What Troika's side and the native side of each job must agree on.
inline constexpr int empty_block = 32;
inline constexpr int graph_launches = 100;
inline constexpr std::size_t allocation_bytes = 1 << 20;

/// Uploads pageable memory to a Buffer, and returns when the host's memory is free again.
using Upload = std::function<void(std::span<const float>, const Buffer&)>;

/// A checked Call that uploads 256 MiB.
[[nodiscard]] Call prepare_upload(const Queue& queue, const Upload& upload);

/// Registers the case runtime/JOB on each target, for Troika and for the bare API.
void add_runtime_benchmarks(std::string_view job, const std::vector<Target>& targets);

}  // namespace troika::bench
