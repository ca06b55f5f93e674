#pragma once

#include <string>

#include "troika/device_info.hpp"

namespace troika::compare {

/// The part of a report's JSON that describes the devices.
[[nodiscard]] std::string to_json(const DeviceList& machine);

}  // namespace troika::compare
