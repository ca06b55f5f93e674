#pragma once

#include <optional>
#include <vector>

#include "troika/profile.hpp"

namespace troika::model {

/// The user's profile file, read once for any number of devices. It throws as stored_profile does.
class StoredProfiles {
 public:
  StoredProfiles();

  [[nodiscard]] std::optional<DeviceProfile> find(const DeviceInfo& device) const;

 private:
  std::vector<DeviceProfile> profiles_;
};

}  // namespace troika::model
