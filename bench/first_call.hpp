// The time to a first result or plan. Each is first only once in a process, so each sample takes a new one.
#pragma once

#include <string>
#include <string_view>

#include "bench/timing.hpp"

namespace troika::bench {

/// troika-bench runs itself as `troika-bench --first-call KERNEL/CASE DEVICE_ID IMPLEMENTATION`.
inline constexpr std::string_view first_call_flag = "--first-call";

/// Registers runtime/JOB for each implementation of the case.
void add_first_call_benchmarks(std::string_view job, const std::string& case_name, const Target& target);

/// The child's part. With the device open and the inputs on it, the seconds to set up, call and wait.
[[nodiscard]] double time_first_call(std::string_view case_name, std::string_view device_id,
                                     std::string_view implementation);

/// It also runs itself as `troika-bench --time-planning LENGTH DEVICE_ID`.
inline constexpr std::string_view planning_flag = "--time-planning";

/// Registers runtime/JOB/TARGET/troika and troika-first-result, for an FFT of `length` c32 values.
void add_planning_benchmark(std::string_view job, std::string_view length, const Target& target);

struct PlanningTimes {
  double plan;          ///< Until the FftPlan is made.
  double first_result;  ///< Until it is made and a transform by it is done.
};

/// The child's part, in seconds, on a device that has transformed other lengths.
[[nodiscard]] PlanningTimes time_planning(std::string_view length, std::string_view device_id);

}  // namespace troika::bench
