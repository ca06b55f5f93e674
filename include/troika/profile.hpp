#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "troika/device.hpp"
#include "troika/work.hpp"

namespace troika {

/// One figure that a probe measured.
struct Measurement {
  std::string name{};  ///< Such as "bandwidth.copy". docs/probe.md lists them.
  double value = 0;
  std::string unit{};  ///< "op/s", "B/s" or "s".
};

/// How long a kernel took for some work, with its data on the device.
struct Timing {
  Work work{};
  double seconds = 0;
};

/// What is known of one device's speed. A plain value, which outlives the device and travels to other
/// machines.
struct TROIKA_API DeviceProfile {
  DeviceInfo device{};
  std::string date{};  ///< When it was measured, in UTC.
  std::vector<Measurement> measurements{};
  std::vector<Timing> timings{};

  /// The value of a measurement, if the profile has it.
  [[nodiscard]] std::optional<double> find(std::string_view name) const;
};

struct ProbeOptions {
  /// The groups to measure, such as "bandwidth". None means all.
  std::vector<std::string> groups{};
  /// Told of each group as it starts.
  std::function<void(std::string_view group)> progress{};
};

/// Measures a device, which should be otherwise idle, in under 30 seconds.
[[nodiscard]] TROIKA_API DeviceProfile probe(const Device& device, const ProbeOptions& options = {});

/// Writes profiles to one file, beside the target and then renamed, and reads them back.
TROIKA_API void save_profiles(const std::filesystem::path& path, std::span<const DeviceProfile> profiles);
[[nodiscard]] TROIKA_API std::vector<DeviceProfile> load_profiles(const std::filesystem::path& path);

/// Keeps a profile with the user's settings, in place of any earlier one of that device, and finds it again.
TROIKA_API void store_profile(const DeviceProfile& profile);
[[nodiscard]] TROIKA_API std::optional<DeviceProfile> stored_profile(const DeviceInfo& device);

}  // namespace troika
