// Tests of more than 2^32 elements take gigabytes and seconds, so they run only when asked for.
#pragma once

#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

#include "troika/device.hpp"

namespace troika::test {

/// Why a test that needs one buffer of `bytes` must be skipped, if it must.
inline std::optional<std::string> why_not_large(const Device& device, std::size_t bytes) {
  const char* asked = std::getenv("TROIKA_TEST_LARGE");
  if (asked == nullptr || std::string_view{asked} != "1") return "set TROIKA_TEST_LARGE=1 to run it";
  if (bytes > device.info().max_allocation_bytes || bytes > device.info().memory_bytes / 2) {
    return "it needs a buffer of " + std::to_string(bytes >> 20) + " MiB";
  }
  return std::nullopt;
}

}  // namespace troika::test
