// A profile in words.
#pragma once

#include <string>
#include <string_view>

#include "troika/profile.hpp"

namespace troika::cli {

/// The device and the date.
[[nodiscard]] std::string heading_of(const DeviceProfile& profile);

/// A line for each figure of a group, which says what it means. Empty if the profile has none of them.
[[nodiscard]] std::string text_of(const DeviceProfile& profile, std::string_view group);

/// The same for the figures that this release has no words for.
[[nodiscard]] std::string text_of_others(const DeviceProfile& profile);

}  // namespace troika::cli
