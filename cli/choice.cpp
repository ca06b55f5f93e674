#include "cli/choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/words.hpp"
#include "troika/predict.hpp"
#include "troika/reproducible.hpp"

namespace troika::cli {
namespace {

bool is_list(const std::string& spec) { return spec.find(',') != std::string::npos; }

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
    if (can_reproduce(device) && predict(profile, work).obstacle.empty()) profiles.push_back(profile);
  }
  if (profiles.empty()) return std::nullopt;
  return open_device(profiles[choose_profile(profiles, work)].device.id);
}

}  // namespace

Device open_for(const ComputeArguments& arguments, const Work& work) {
  if (is_list(arguments.backend)) {
    refuse(
        fmt::format("--backend is '{}', but only matmul, reduce, fft and convolve are shared among devices",
                    arguments.backend));
  }
  if (arguments.backend != "auto") return open_device(arguments.backend);
  Device fastest = fastest_for(work);
  if (!arguments.reproducible || can_reproduce(fastest.info())) return fastest;
  // Without a better one, the operation says what this one lacks.
  return fastest_reproducing(work).value_or(fastest);
}

Executor::Executor(const ComputeArguments& arguments, const Work& work)
    : group_{is_list(arguments.backend) ? std::optional{open_group(arguments.backend)} : std::nullopt},
      queue_{group_ ? open_device("cpu") : open_for(arguments, work)} {}

std::vector<Device> Executor::devices() const {
  return group_ ? group_->devices() : std::vector{queue_.device()};
}

void Executor::check_arithmetic(Type type) const {
  for (const Device& device : devices()) cli::check_arithmetic(device, type);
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
