// Measuring a device, and keeping what was found. docs/probe.md lists the measurements and states the format.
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
  std::string name{};  ///< Such as "bandwidth.copy". Your own should begin with a word of yours and a dot.
  double value = 0;    ///< Finite, and above 0.
  std::string unit{};  ///< "op/s", "B/s", "s" or "B".
};

/// A figure that a probe left out, since it has no meaning on the device.
struct Omission {
  std::string name{};
  std::string reason{};
};

/// How long a kernel took for some work, with its data on the device.
struct Timing {
  Work work{};
  double seconds = 0;  ///< Finite, and above 0.
};

/// What is known of one device's speed. A plain value, which outlives the device and travels to other
/// machines.
struct TROIKA_API DeviceProfile {
  DeviceInfo device{};
  std::string date{};  ///< When it was last measured, in UTC.
  std::vector<Measurement> measurements{};
  std::vector<Timing> timings{};
  std::vector<Omission> omissions{};

  /// The value of a measurement, if the profile has it.
  [[nodiscard]] std::optional<double> find(std::string_view name) const;
};

struct ProbeOptions {
  /// The groups to measure, such as "bandwidth". None means all.
  std::vector<std::string> groups{};
  /// Told of each group as it starts.
  std::function<void(std::string_view group)> progress{};
  /// The pace: all the groups together take about this long at most, and fewer take their share. Less gives
  /// noisier figures. Compiling, and the few runs that each figure needs, take what they take.
  double seconds = 25;
};

/// The names of the groups, in the order that they are measured.
[[nodiscard]] TROIKA_API std::vector<std::string> probe_groups();

/// Measures a device, which should be otherwise idle, within its memory limits. Every kernel's result is
/// checked, and a wrong one is a driver_failed error.
[[nodiscard]] TROIKA_API DeviceProfile probe(const Device& device, const ProbeOptions& options = {});

// The functions below are safe to call from many threads and processes. They throw invalid_argument for a
// damaged file and unsupported for a format that is newer than this release. A write that fails leaves the
// old file as it was.

/// Writes profiles to one file, in place of whatever it held, and reads them back.
TROIKA_API void save_profiles(const std::filesystem::path& path, std::span<const DeviceProfile> profiles);
[[nodiscard]] TROIKA_API std::vector<DeviceProfile> load_profiles(const std::filesystem::path& path);

/// $TROIKA_PROFILE_FILE, else troika/profiles.json in the user's data folder. Empty if that variable is
/// "off", or there is no such folder.
[[nodiscard]] TROIKA_API std::string profile_path();

/// Adds a profile to that file. Of an earlier one of that device, it replaces the measurements that it has or
/// omits and the timings of the kernels that it times, and keeps the rest. Devices of one backend, name, kind
/// and number of units share a profile. Throws unavailable if there is no profile_path.
TROIKA_API void store_profile(const DeviceProfile& profile);
/// Reads that file on every call.
[[nodiscard]] TROIKA_API std::optional<DeviceProfile> stored_profile(const DeviceInfo& device);

}  // namespace troika
