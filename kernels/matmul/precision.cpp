#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "troika/matmul.hpp"

namespace troika {
namespace {

constexpr std::array<std::string_view, 3> names{"full", "tf32", "split"};

}  // namespace

std::string_view name_of(Precision precision) {
  const auto index = static_cast<std::size_t>(precision);
  if (index >= names.size()) {
    throw Error{ErrorCode::invalid_argument,
                fmt::format("{} is not a Precision", static_cast<int>(precision))};
  }
  return names[index];
}

Precision parse_precision(std::string_view name) {
  const auto* found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw Error{ErrorCode::invalid_argument,
                fmt::format("unknown precision '{}'; the precisions are {}", name, fmt::join(names, ", "))};
  }
  return static_cast<Precision>(found - names.begin());
}

}  // namespace troika
