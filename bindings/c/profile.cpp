#include "bindings/c/handles.hpp"
#include "bindings/c/model.hpp"

using namespace troika;
using namespace troika::c;

namespace {

troika_probe_options default_options() { return {0, nullptr, 0, ProbeOptions{}.seconds}; }

}  // namespace

std::vector<DeviceProfile> c::profiles_at(const troika_profile* const* profiles, std::size_t count) {
  std::vector<DeviceProfile> all;
  for (const troika_profile* profile : items(profiles, count, "profiles"))
    all.push_back(get(profile, "profiles[i]"));
  return all;
}

troika_status troika_probe_options_init(troika_probe_options* options, size_t struct_size) {
  return guard([&] { write_struct(options, struct_size, default_options(), "options"); });
}

troika_status troika_probe_groups(troika_string_list** groups) { return create(groups, probe_groups); }

troika_status troika_probe(const troika_device* device, const troika_probe_options* options,
                           troika_profile** profile) {
  return create(profile, [&] {
    const troika_probe_options given = read_struct(options, default_options(), "options");
    ProbeOptions chosen{.seconds = given.seconds};
    for (const char* group : items(given.groups, given.group_count, "groups"))
      chosen.groups.emplace_back(need(group, "groups[i]"));
    return probe(get(device, "device"), chosen);
  });
}

troika_status troika_profile_get_device_info(const troika_profile* profile, troika_device_info* info) {
  return guard([&] { describe(get(profile, "profile").device, info); });
}

troika_status troika_profile_get_count(const troika_profile* profile, size_t* count) {
  return answer(count, [&] { return get(profile, "profile").measurements.size(); });
}

troika_status troika_profile_get_measurement(const troika_profile* profile, size_t index,
                                             troika_measurement* measurement) {
  return guard([&] {
    const std::vector<Measurement>& all = get(profile, "profile").measurements;
    if (index >= all.size())
      refuse("`index` is {}, but the profile has {} measurement(s)", index, all.size());
    write_struct(measurement, {0, all[index].name.c_str(), all[index].value, all[index].unit.c_str()},
                 "measurement");
  });
}

troika_status troika_profile_find(const troika_profile* profile, const char* name, double* value) {
  return answer(value, [&] { return get(profile, "profile").find(need(name, "name")).value_or(0); });
}

troika_status troika_profile_store(const troika_profile* profile) {
  return guard([&] { store_profile(get(profile, "profile")); });
}

troika_status troika_profile_get_stored(const troika_device* device, troika_profile** profile) {
  return answer(profile, [&] {
    const std::optional<DeviceProfile> stored = stored_profile(get(device, "device").info());
    return stored ? new troika_profile{*stored} : nullptr;
  });
}

troika_status troika_profile_save(const char* path, const troika_profile* const* profiles, size_t count) {
  return guard([&] { save_profiles(need(path, "path"), profiles_at(profiles, count)); });
}

troika_status troika_profile_load(const char* path, size_t index, troika_profile** profile) {
  return answer(profile, [&] {
    const std::vector<DeviceProfile> all = load_profiles(need(path, "path"));
    return index < all.size() ? new troika_profile{all[index]} : nullptr;
  });
}

void troika_profile_release(troika_profile* profile) { delete profile; }
