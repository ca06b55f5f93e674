// The tuning file, which says which variant of an operation is fastest on a device. `troika tune` fills it
// for the built-in operations, and your own may use it too. Every function here is safe to call from many
// threads and processes.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "troika/device.hpp"

namespace troika {

/// The winner for one class of problems. The three names are not empty, have no control character or double
/// quote, and neither begin nor end with a space.
struct TuningEntry {
  std::string operation{};  ///< Names without a dot are Troika's; call yours "library.operation".
  std::string problem_class{};
  std::string variant{};
  double seconds = 0;    ///< The measured time of one call, for information.
  std::string driver{};  ///< What it was measured with, for information. Empty stores the device's.
};

/// The stored variant, or "" if there is none. Check that it is still one of yours.
/// An open device reads the file once, and again after this process changes it. A file that cannot be read
/// whole counts as empty here; list_tuning says why.
[[nodiscard]] TROIKA_API std::string find_tuning(const Device& device, std::string_view operation,
                                                 std::string_view problem_class);

/// Whether find_tuning can find anything for this device. It takes no lock, so ask before working out a
/// class.
[[nodiscard]] TROIKA_API bool has_tuning(const Device& device);

/// false makes this open device ignore the file, as when timing an operation's own choice. true makes it read
/// the file anew, with whatever other processes have stored.
TROIKA_API void use_tuning(const Device& device, bool use);

/// $TROIKA_TUNING_FILE, else troika/tuning.txt in the user's data folder. Empty if that variable is "off", or
/// there is no such folder.
[[nodiscard]] TROIKA_API std::string tuning_path();

// These go to the file itself. They throw invalid_argument if it is damaged and unsupported if its format is
// newer than this release, and leave it as it is. Devices of one backend, name, kind and number of units
// share their entries.

/// In the file's order.
[[nodiscard]] TROIKA_API std::vector<TuningEntry> list_tuning(const DeviceInfo& device);

/// Adds an entry, or replaces the one for its operation and class. Throws unavailable if there is no
/// tuning_path.
TROIKA_API void store_tuning(const DeviceInfo& device, const TuningEntry& entry);

/// Removes the entries that match, and returns how many there were. An empty name matches every one.
TROIKA_API std::size_t clear_tuning(const DeviceInfo& device, std::string_view operation = {},
                                    std::string_view problem_class = {});

}  // namespace troika
