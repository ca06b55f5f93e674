// Checking and timing one implementation of a case on one device.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "bench/compare/case.hpp"

namespace troika::compare {

/// Starts the work once. It is done when the queue that it was made for has finished.
using Call = std::function<void()>;

/// Fills `target` with `bytes` over and over: one small upload, and copies on the device that double it.
void upload_repeated(const Queue& queue, std::span<const std::byte> bytes, const Buffer& target);

/// The inputs uploaded, and an output allocated.
[[nodiscard]] Operands make_operands(const Queue& queue, const Case& subject, const Data& data);

/// Fills the output with set bits, which are NaN in a floating type, so that an element which is never
/// written shows.
void poison(const Queue& queue, const Array& output);

/// The error of the sampled elements; infinite if any element at all is unwritten or not finite.
[[nodiscard]] double error_of(const Queue& queue, const Array& output, const Expected& expected);

/// Poisons the output, makes the call once and returns its error.
[[nodiscard]] double check(const Queue& queue, const Call& call, const Array& output,
                           const Expected& expected);

/// In words, for an error beyond the case's bound.
[[nodiscard]] std::string why_wrong(double error, const Case& subject);

/// Seconds by the host's clock for a run of calls and one wait.
[[nodiscard]] double time_run(const Queue& queue, const Call& call, std::int64_t calls);

/// Seconds a call, from each of up to seven runs. No run starts after `time_limit` seconds.
[[nodiscard]] std::vector<double> sample_times(const Queue& queue, const Call& call, double time_limit);

/// Of at least one value.
[[nodiscard]] double median(std::vector<double> values);

}  // namespace troika::compare
