#include "cli/choice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/output.hpp"
#include "troika/predict.hpp"

namespace troika::cli {

Device open_for(const ComputeArguments& arguments, const Work& work) {
  if (arguments.backend != "auto") return open_device(arguments.backend);
  try {
    static_cast<void>(stored_profile({}));
  } catch (const Error& error) {
    note(fmt::format("going on with a GPU if there is one, and no prediction: {}", error.what()));
    return open_device("auto");
  }
  return choose_device(work);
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
