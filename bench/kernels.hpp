// The benchmarks of the built-in kernels.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "bench/timing.hpp"

namespace troika::bench {

/// Registers the case KERNEL/CASE on each target: Troika, every peer that has the kernel, and a plain copy.
void add_kernel_benchmarks(const std::string& case_name, const std::vector<Target>& targets);

/// "troika", then the peers that have `kernel` on `backend`.
[[nodiscard]] std::vector<std::string> implementations_of(std::string_view kernel, Backend backend);

/// The Call of one of those. The queue and the operands must outlive it.
[[nodiscard]] Call prepare_call(std::string_view implementation, const compare::Case& subject,
                                const Queue& queue, const Operands& operands);

/// Throws if `error` is beyond the case's bound.
void require_correct(double error, const compare::Case& subject);

}  // namespace troika::bench
