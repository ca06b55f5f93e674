// The benchmarks of the built-in kernels.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "bench/timing.hpp"

namespace troika::bench {

/// Registers the case KERNEL/CASE on each target: Troika, every peer that takes the case, and a plain copy.
/// A matmul also runs in split precision where the device has that, and on request in each of its variants.
/// The variants of a convolution are its methods. A case in f32 or f64 also runs in the reproducible mode.
void add_kernel_benchmarks(const std::string& case_name, const std::vector<Target>& targets,
                           bool with_variants);

/// "troika", then the peers that take the case on `backend`.
[[nodiscard]] std::vector<std::string> implementations_of(const compare::Case& subject, Backend backend);

/// The Call of one of those. The queue and the operands must outlive it.
[[nodiscard]] Call prepare_call(std::string_view implementation, const compare::Case& subject,
                                const Queue& queue, const Operands& operands);

/// Throws if `error` is beyond the case's bound.
void require_correct(double error, const compare::Case& subject);

}  // namespace troika::bench
