#include "model/profile_format.hpp"

#include <algorithm>
#include <set>

#include "model/json_fields.hpp"
#include "troika/version.hpp"

namespace troika::model {
namespace {

constexpr std::string_view signature = "troika-profile";
constexpr int format_version = 1;

/// A driver's strings need not be UTF-8.
std::string text_of(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json empty_file() {
  return {
      {"format", signature}, {"version", format_version}, {"troika", version()}, {"profiles", Json::array()}};
}

/// Writes `profile` over `json`, which is null or an earlier profile.
void write_over(Json& json, const DeviceProfile& profile) {
  json["device"].update(json_of(profile.device));
  json["date"] = profile.date;
  for (const char* key : {"measurements", "omissions"}) {
    if (json[key].is_null()) json[key] = Json::object();
  }
  for (const Omission& omission : profile.omissions) {
    json["measurements"].erase(omission.name);
    json["omissions"][omission.name] = omission.reason;
  }
  for (const Measurement& measurement : profile.measurements) {
    json["omissions"].erase(measurement.name);
    json["measurements"][measurement.name] = {{"value", measurement.value}, {"unit", measurement.unit}};
  }

  Json timings = Json::array();
  for (const Json& earlier : json["timings"]) {
    const auto replaces_it = [&](const Timing& timing) {
      return member_of(earlier["work"], "kernel") == timing.work.kernel;
    };
    if (std::ranges::none_of(profile.timings, replaces_it)) timings.push_back(earlier);
  }
  for (const Timing& timing : profile.timings)
    timings.push_back({{"work", json_of(timing.work)}, {"seconds", timing.seconds}});
  json["timings"] = std::move(timings);
}

/// Calls `read`, and says in a refusal where it was.
template <typename Read>
auto within(std::string_view place, const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    fail(error.code(), "{}: {}", place, error.what());
  }
}

const Json& object_in(const Json& json, std::string_view key, bool is_needed = false) {
  const Json& value = member_of(json, key);
  expect(value.is_object() || (value.is_null() && !is_needed), key, value, "an object");
  return value;
}

std::string text_in(const Json& json, std::string_view key) {
  std::string text;
  if (const Json& value = member_of(json, key); !value.is_null()) read_value(key, value, text);
  return text;
}

double positive_in(const Json& json, std::string_view key) {
  const Json& value = member_of(json, key);
  expect(value.is_number() && value > 0 && std::isfinite(value.get<double>()), key, value,
         "a number above 0");
  return value;
}

std::optional<DeviceProfile> read_profile(const Json& json) {
  DeviceProfile profile{.date = text_in(json, "date")};
  const Json& device = object_in(json, "device", true);
  for (const char* key : {"backend", "kind", "name"})
    expect(member_of(device, key).is_string(), key, member_of(device, key), "text in double quotes");
  if (!read_fields(device, profile.device)) return {};

  for (const auto& item : object_in(json, "measurements").items()) {
    profile.measurements.push_back(within(item.key(), [&] {
      return Measurement{item.key(), positive_in(item.value(), "value"), text_in(item.value(), "unit")};
    }));
  }
  const Json& omissions = object_in(json, "omissions");
  for (const auto& item : omissions.items())
    profile.omissions.push_back({item.key(), text_in(omissions, item.key())});

  const Json& timings = member_of(json, "timings");
  expect(timings.is_array() || timings.is_null(), "timings", timings, "a list");
  for (std::size_t i = 0; i < timings.size(); ++i) {
    within(fmt::format("timing {}", i + 1), [&] {
      Timing timing{.seconds = positive_in(timings[i], "seconds")};
      if (read_fields(object_in(timings[i], "work", true), timing.work)) profile.timings.push_back(timing);
    });
  }
  return profile;
}

Json parse_json(std::string_view text) {
  // Copying and writing JSON recurse, so nesting without end would overflow the stack.
  const auto check_depth = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
    constexpr int deepest = 64;
    if (depth > deepest) refuse("it is nested more than {} deep", deepest);
    return true;
  };
  try {
    return Json::parse(text, check_depth);
  } catch (const Json::exception& error) {
    // The library's words lie between its own code for them and an echo of the text, which may be anything.
    const std::string_view words = error.what();
    const std::size_t first = words.find("] ") + 2;
    refuse("it is not JSON in UTF-8: {}", words.substr(first, words.find("; last read") - first));
  }
}

/// A file's JSON, and what this release makes of each of its profiles.
struct File {
  explicit File(std::string_view text) {
    if (text.find_first_not_of(" \t\r\n") != std::string_view::npos) json = parse_json(text);
    const Json& format = member_of(json, "format");
    expect(format == signature, "format", format, fmt::format("\"{}\"", signature));
    int found_version = 0;
    read_value("version", member_of(json, "version"), found_version);
    expect(found_version > 0, "version", found_version, "1 or more");
    if (found_version > format_version) {
      fail(ErrorCode::unsupported, "the format is version {}, but this release reads up to version {}",
           found_version, format_version);
    }
    const Json& list = member_of(json, "profiles");
    expect(list.is_array(), "profiles", list, "a list");
    for (const Json& item : list)
      profiles.push_back(
          within(fmt::format("profile {}", profiles.size() + 1), [&] { return read_profile(item); }));
  }

  Json json = empty_file();
  std::vector<std::optional<DeviceProfile>> profiles;
};

}  // namespace

bool are_alike(const DeviceInfo& one, const DeviceInfo& other) {
  return one.backend == other.backend && one.kind == other.kind && one.units == other.units &&
         text_of(one.name) == text_of(other.name);
}

void check_profile(const DeviceProfile& profile) {
  std::set<std::string_view> names;
  for (const Measurement& measurement : profile.measurements) {
    if (!names.insert(measurement.name).second) refuse("it has \"{}\" twice", measurement.name);
  }
  Json json;
  write_over(json, profile);
  read_profile(json);
}

std::string to_text(std::span<const DeviceProfile> profiles) {
  Json json = empty_file();
  for (const DeviceProfile& profile : profiles) write_over(json["profiles"].emplace_back(), profile);
  return text_of(json);
}

std::vector<DeviceProfile> parse_profiles(std::string_view text) {
  std::vector<DeviceProfile> profiles;
  for (File file{text}; std::optional<DeviceProfile> & profile : file.profiles) {
    if (profile) profiles.push_back(std::move(*profile));
  }
  return profiles;
}

std::string with_profile(std::string_view text, const DeviceProfile& profile) {
  File file{text};
  const auto earlier = std::ranges::find_if(file.profiles, [&](const std::optional<DeviceProfile>& stored) {
    return stored && are_alike(stored->device, profile.device);
  });
  file.json["troika"] = version();
  write_over(file.json["profiles"][earlier - file.profiles.begin()], profile);  // Past the end, it appends.
  return text_of(file.json);
}

}  // namespace troika::model
