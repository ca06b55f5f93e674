#include "bench/tune/targets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace troika::tune {
namespace {

struct Tunable {
  std::string_view name;
  std::vector<Target> (*targets)(const Device& device, std::optional<Type> only);
};

constexpr std::array tunables{Tunable{"matmul", matmul_targets}};

}  // namespace

void check_operations(const std::vector<std::string>& operations) {
  std::array<std::string_view, tunables.size()> names;
  std::ranges::transform(tunables, names.begin(), &Tunable::name);
  for (const std::string& operation : operations) {
    if (std::ranges::count(names, operation) > 0) continue;
    throw Error{ErrorCode::invalid_argument,
                fmt::format("'{}' cannot be tuned; choose from {}", operation, fmt::join(names, ", "))};
  }
}

std::vector<Target> targets_for(const Device& device, const std::vector<std::string>& operations,
                                std::optional<Type> only) {
  check_operations(operations);
  std::vector<Target> targets;
  for (const Tunable& tunable : tunables) {
    if (!operations.empty() && std::ranges::count(operations, tunable.name) == 0) continue;
    std::ranges::move(tunable.targets(device, only), std::back_inserter(targets));
  }
  return targets;
}

}  // namespace troika::tune
