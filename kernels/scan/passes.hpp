// Scanning long lines with blocks that know nothing of each other.
#pragma once

#include <functional>

#include "kernels/scan/problem.hpp"

namespace troika::kernels::scanning {

/// The least k for which 2^k is at least `count`.
[[nodiscard]] int bits_for(std::int64_t count);

/// For lines that are cut into chunks of `chunk_length`, a power of two.
[[nodiscard]] ScanJob job_for(const ScanProblem& problem, std::int64_t chunk_length);

/// Calls `launch` for each pass that `job` needs, with job.pass set. Lines of one chunk need one. Others have
/// their chunks added up, those totals scanned, and then the chunks scanned, which reads the input twice.
void for_each_pass(const Queue& queue, const ScanProblem& problem, ScanJob& job,
                   const std::function<void(const Buffer& carries)>& launch);

}  // namespace troika::kernels::scanning
