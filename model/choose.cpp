#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "core/fail.hpp"
#include "model/stored_profiles.hpp"
#include "troika/predict.hpp"

namespace troika {
namespace {

/// No GPU's driver loads, opens a device and builds a first kernel in less.
constexpr double least_driver_startup = 0.05;
/// Predictions closer than this differ by the noise in their timings.
constexpr double tie = 1.05;

DeviceProfile profile_in(const model::StoredProfiles& stored, const DeviceInfo& device) {
  DeviceProfile profile = stored.find(device).value_or(DeviceProfile{});
  profile.device = device;  // Cards of one kind share a profile, and ids can change.
  return profile;
}

}  // namespace

DeviceProfile profile_of(const DeviceInfo& device) { return profile_in({}, device); }

std::size_t choose_profile(std::span<const DeviceProfile> profiles, const Work& work,
                           const PredictOptions& options) {
  if (profiles.empty()) refuse("choose_profile: there is no profile to choose from");
  std::vector<Prediction> predictions;
  predictions.reserve(profiles.size());
  for (const DeviceProfile& profile : profiles) predictions.push_back(predict(profile, work, options));
  const double least = std::ranges::min(predictions, {}, &Prediction::seconds).seconds;
  const auto best =
      std::ranges::find_if(predictions, [&](const Prediction& p) { return p.seconds <= tie * least; });
  if (best->obstacle.empty()) return best - predictions.begin();

  std::string causes;
  for (std::size_t i = 0; i < profiles.size(); ++i) {
    causes += fmt::format("{} {}: {}", i == 0 ? "" : ";", profiles[i].device.id, predictions[i].obstacle);
  }
  fail(ErrorCode::unsupported, "no device can do the work.{}", causes);
}

Device choose_device(const Work& work, const PredictOptions& options) {
  const model::StoredProfiles stored;
  Device cpu = open_device("cpu");
  if (options.startup &&
      predict(profile_in(stored, cpu.info()), work, options).seconds < least_driver_startup)
    return cpu;
  std::vector<DeviceProfile> profiles;
  for (const DeviceInfo& device : list_devices().devices) profiles.push_back(profile_in(stored, device));
  return open_device(profiles[choose_profile(profiles, work, options)].device.id);
}

}  // namespace troika
