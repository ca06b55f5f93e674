#pragma once

#include <bit>
#include <cstdint>

namespace troika::kernels {

/// The least that is at least `value`.
constexpr std::int64_t power_of_two_from(std::int64_t value) {
  return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(value)));
}

}  // namespace troika::kernels
