#include "troika/profile.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/settings_file.hpp"
#include "model/profile_format.hpp"
#include "model/stored_profiles.hpp"

namespace troika {
namespace {

using detail::SettingsFile;

constexpr std::string_view noun = "the profile file";

SettingsFile user_file() {
  return {noun, profile_path(), "; delete it, or set TROIKA_PROFILE_FILE to another, or to off"};
}

/// Calls `use`, which reads the file's text, and names the file in a refusal.
template <typename Use>
auto naming(const SettingsFile& file, const Use& use) {
  try {
    return use();
  } catch (const Error& error) {
    fail(error.code(), "cannot use {} '{}': {}{}", file.noun, file.path, error.what(),
         error.code() == ErrorCode::unsupported ? "; use a newer release" : file.cure);
  }
}

void check(std::string_view call, const DeviceProfile& profile) {
  try {
    model::check_profile(profile);
  } catch (const Error& error) {
    refuse("{}: the profile of '{}': {}", call, profile.device.name, error.what());
  }
}

}  // namespace

std::optional<double> DeviceProfile::find(std::string_view name) const {
  const auto found = std::ranges::find(measurements, name, &Measurement::name);
  return found != measurements.end() ? std::optional{found->value} : std::nullopt;
}

void save_profiles(const std::filesystem::path& path, std::span<const DeviceProfile> profiles) {
  if (path.empty()) refuse("save_profiles: the path is empty");
  for (const DeviceProfile& profile : profiles) check("save_profiles", profile);
  SettingsFile{noun, path}.write(model::to_text(profiles));
}

std::vector<DeviceProfile> load_profiles(const std::filesystem::path& path) {
  const SettingsFile file{noun, path};
  const std::optional<std::string> text = file.read();
  return naming(file, [&] {
    if (!text) refuse("it does not exist");
    if (text->empty()) refuse("it is empty");
    return model::parse_profiles(*text);
  });
}

std::string profile_path() { return detail::settings_path("TROIKA_PROFILE_FILE", "profiles.json"); }

void store_profile(const DeviceProfile& profile) {
  check("store_profile", profile);
  const SettingsFile file = user_file();
  if (file.path.empty())
    fail(ErrorCode::unavailable, "store_profile: profiles are off; name a file in TROIKA_PROFILE_FILE");
  file.change([&](std::string_view text) {
    return naming(file, [&] { return model::with_profile(text, profile); });
  });
}

model::StoredProfiles::StoredProfiles() {
  const SettingsFile file = user_file();
  const std::string text = file.read().value_or("");
  profiles_ = naming(file, [&] { return parse_profiles(text); });
}

std::optional<DeviceProfile> model::StoredProfiles::find(const DeviceInfo& device) const {
  for (const DeviceProfile& profile : profiles_) {
    if (are_alike(profile.device, device)) return profile;
  }
  return {};
}

std::optional<DeviceProfile> stored_profile(const DeviceInfo& device) {
  return model::StoredProfiles{}.find(device);
}

}  // namespace troika
