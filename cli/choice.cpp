#include "cli/choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "cli/output.hpp"
#include "core/reproducible.hpp"
#include "troika/predict.hpp"

namespace troika::cli {
namespace {

bool is_profile_file_readable() {
  try {
    static_cast<void>(stored_profile({}));
    return true;
  } catch (const Error&) {
    return false;
  }
}

Device fastest_for(const Work& work) {
  try {
    return choose_device(work);
  } catch (const Error& error) {
    if (is_profile_file_readable()) throw;
    note(fmt::format("going on with a GPU if there is one, and no prediction: {}", error.what()));
    return open_device("auto");
  }
}

/// Of the devices that can do `work` reproducibly, if there is any.
std::optional<Device> fastest_reproducing(const Work& work) {
  const bool has_profiles = is_profile_file_readable();
  std::vector<DeviceProfile> profiles;
  for (const DeviceInfo& device : list_devices().devices) {
    const DeviceProfile profile = has_profiles ? profile_of(device) : DeviceProfile{.device = device};
    if (detail::can_reproduce(device) && predict(profile, work).obstacle.empty()) profiles.push_back(profile);
  }
  if (profiles.empty()) return std::nullopt;
  return open_device(profiles[choose_profile(profiles, work)].device.id);
}

}  // namespace

Device open_for(const ComputeArguments& arguments, const Work& work) {
  if (arguments.backend != "auto") return open_device(arguments.backend);
  Device fastest = fastest_for(work);
  if (!arguments.reproducible || detail::can_reproduce(fastest.info())) return fastest;
  // Without a better one, the operation says what this one lacks.
  return fastest_reproducing(work).value_or(fastest);
}

std::vector<DeviceInfo> chosen_devices(const std::vector<std::string>& specs) {
  DeviceList list = specs.empty() ? list_devices() : DeviceList{};
  for (const std::string& spec : specs) {
    const DeviceInfo device = open_device(spec).info();
    if (std::ranges::count(list.devices, device.id, &DeviceInfo::id) == 0) list.devices.push_back(device);
  }
  for (const UnavailableBackend& absent : list.unavailable)
    note(fmt::format("{} is unavailable: {}", name_of(absent.backend), absent.reason));
  return list.devices;
}

}  // namespace troika::cli
