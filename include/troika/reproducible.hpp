#pragma once

#include <string_view>

#include "troika/device_info.hpp"

namespace troika {

/// What reproducible results need and this device lacks, in words; empty if it can give them.
[[nodiscard]] inline std::string_view lack_for_reproducing(const DeviceInfo& device) {
  if (!device.has_fma) return "a fused multiply-add";
  if (!device.has_denormals) return "denormal numbers";
  return device.has_exact_division ? "" : "correctly rounded division";
}

[[nodiscard]] inline bool can_reproduce(const DeviceInfo& device) {
  return lack_for_reproducing(device).empty();
}

}  // namespace troika
