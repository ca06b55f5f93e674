// Cases run on devices, and the outcome as text.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bench/compare/case.hpp"

namespace troika::compare {

enum class Status {
  ok,
  wrong,   ///< It ran, and its error is beyond the bound.
  failed,  ///< It threw.
};

/// One case on one device.
struct Result {
  std::string device{};  ///< The id.
  Status status = Status::failed;
  double error = 0;             ///< Unless it failed.
  std::vector<double> times{};  ///< Seconds a call. Only a correct result is timed.
  std::string message{};        ///< Why it is not ok.
};

struct Comparison {
  Case subject{};
  std::vector<Result> results{};
};

struct Report {
  DeviceList machine{};
  std::vector<Comparison> comparisons{};
};

/// Told what is about to run.
using Progress = std::function<void(const Case&, const DeviceInfo&)>;

/// Checks, then times, each case on each device. What one throws becomes its result, and the rest go on.
[[nodiscard]] Report run_cases(const std::vector<Case>& cases, const DeviceList& machine,
                               const Progress& progress = {});

[[nodiscard]] bool all_ok(const Report& report);

/// The CPU backend's median time over this result's, if both are correct.
[[nodiscard]] std::optional<double> speedup(const Comparison& comparison, const Result& result);

[[nodiscard]] std::string to_table(const Report& report);

/// In the format that docs/compare.md describes.
[[nodiscard]] std::string to_json(const Report& report);

/// The part of that format which describes the devices.
[[nodiscard]] std::string to_json(const DeviceList& machine);

}  // namespace troika::compare
