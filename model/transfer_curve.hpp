// Drivers and Troika move small, middling and large amounts of pageable memory in different ways, so the
// probe times a curve over size, and predictions follow it.
#pragma once

#include <fmt/core.h>

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

namespace troika::model {

inline constexpr std::array<std::size_t, 9> transfer_sizes{4,       1 << 14, 1 << 16,  1 << 18, 1 << 20,
                                                           1 << 22, 1 << 24, 31 << 20, 1 << 25};

/// The measurement of one "upload" or "download", in seconds.
[[nodiscard]] inline std::string transfer_name(std::string_view direction, std::size_t bytes) {
  return fmt::format("transfer.{}.at.{}", direction, bytes);
}

}  // namespace troika::model
