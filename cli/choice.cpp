#include "cli/choice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/output.hpp"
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

}  // namespace

Device open_for(const ComputeArguments& arguments, const Work& work) {
  if (arguments.backend != "auto") return open_device(arguments.backend);
  try {
    return choose_device(work);
  } catch (const Error& error) {
    if (is_profile_file_readable()) throw;
    note(fmt::format("going on with a GPU if there is one, and no prediction: {}", error.what()));
    return open_device("auto");
  }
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
