#include "troika/group.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "distributed/sharing.hpp"
#include "troika/predict.hpp"

namespace troika {
namespace {

/// A profile only seeds the first chunks' sizes, so a damaged file of them stops nothing.
DeviceProfile best_known_profile(const DeviceInfo& device) {
  try {
    return profile_of(device);
  } catch (const Error&) {
    return {.device = device};
  }
}

std::shared_ptr<detail::GroupState> state_of(const std::vector<Device>& devices,
                                             const GroupOptions& options) {
  if (devices.empty()) refuse("DeviceGroup: it needs at least one device");
  if (options.chunk_bytes == 0) refuse("DeviceGroup: chunk_bytes is 0");
  auto state = std::make_shared<detail::GroupState>();
  state->devices = devices;
  state->chunk_bytes = options.chunk_bytes;
  for (const Device& device : devices) {
    if (std::ranges::count(devices, device) > 1) refuse("DeviceGroup: {} is listed twice", device.info().id);
    if (device.backend() == Backend::cpu && device != open_device("cpu"))
      refuse("DeviceGroup: a borrowed arena cannot join; open \"cpu\" instead");
    state->lanes.emplace_back(device, options.pinned);
    state->profiles.push_back(best_known_profile(device.info()));
  }
  return state;
}

}  // namespace

DeviceGroup::DeviceGroup(const std::vector<Device>& devices, const GroupOptions& options)
    : state_{state_of(devices, options)} {}

const std::vector<Device>& DeviceGroup::devices() const noexcept { return state_->devices; }

DeviceGroup open_group(std::string_view specs, const GroupOptions& options) {
  std::vector<Device> devices;
  for (std::size_t begin = 0; begin < specs.size();) {
    const std::size_t end = std::min(specs.find(',', begin), specs.size());
    std::string spec{specs.substr(begin, end - begin)};
    std::erase(spec, ' ');
    if (spec.empty()) refuse("the list of devices '{}' has an empty entry", specs);
    devices.push_back(open_device(spec));
    begin = end + 1;
  }
  return DeviceGroup{devices, options};
}

}  // namespace troika
