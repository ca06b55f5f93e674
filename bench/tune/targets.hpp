// What can be tuned. An operation joins with a function that lists its Targets, and a row in targets.cpp.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bench/compare/case.hpp"

namespace troika::tune {

/// One class of problems, which can have one entry in the tuning file.
struct Target {
  std::string operation{};
  std::string problem_class{};
  /// Shared by an operation's classes that differ only in size, and so run the same code.
  std::string family{};
  std::vector<std::string> variants{};
  compare::Case probe{};    ///< Brief on any device. Its time foretells the others'.
  compare::Case typical{};  ///< What the variants race on.
  compare::Case awkward{};  ///< Also of this class, but fits no tile. A winner must not lose on it.
  /// Queues one call. An empty variant is the library's own choice.
  std::function<void(const Queue&, const compare::Operands&, const std::string& variant)> run{};
};

/// Refuses a name that is no tunable operation.
void check_operations(const std::vector<std::string>& operations);

/// The device's targets for these operations, or for all if none is named; the most useful first.
[[nodiscard]] std::vector<Target> targets_for(const Device& device,
                                              const std::vector<std::string>& operations,
                                              std::optional<Type> only);

[[nodiscard]] std::vector<Target> matmul_targets(const Device& device, std::optional<Type> only);

}  // namespace troika::tune
