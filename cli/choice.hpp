// Which devices a command's --backend means.
#pragma once

#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "troika/device.hpp"
#include "troika/work.hpp"

namespace troika::cli {

/// The device that --backend names. For auto, the one that is predicted to finish `work` first, and
/// with --reproducible the first of those that would not refuse.
[[nodiscard]] Device open_for(const ComputeArguments& arguments, const Work& work);

/// Each of those named, once. If none is named, all, with a note of each backend that has none.
[[nodiscard]] std::vector<DeviceInfo> chosen_devices(const std::vector<std::string>& specs);

}  // namespace troika::cli
