// The text of a profile file. docs/probe.md states the format, which every later release must still read.
#pragma once

#include "troika/profile.hpp"

namespace troika::model {

/// Whether two devices share a profile.
[[nodiscard]] bool are_alike(const DeviceInfo& one, const DeviceInfo& other);

/// Refuses a profile that could not be read back as it is.
void check_profile(const DeviceProfile& profile);

[[nodiscard]] std::string to_text(std::span<const DeviceProfile> profiles);

// These two take blank text for a file with no profiles. A refusal names the place, but not the file.

/// Passes over devices and timings of a backend, kind or type that this release lacks.
[[nodiscard]] std::vector<DeviceProfile> parse_profiles(std::string_view text);

/// `text` with `profile` added, as store_profile says. All else in it is kept, known to this release or not.
[[nodiscard]] std::string with_profile(std::string_view text, const DeviceProfile& profile);

}  // namespace troika::model
