// A DeviceInfo and a Work as JSON, for every file that holds them.
#pragma once

#include <cmath>
#include <concepts>
#include <limits>
#include <nlohmann/json.hpp>

#include "core/fail.hpp"
#include "troika/device_info.hpp"
#include "troika/work.hpp"

namespace troika::model {

using Json = nlohmann::ordered_json;

/// Calls `visit(key, member)` for each member.
template <typename Visit>
void for_each_field(DeviceInfo& info, const Visit& visit) {
  visit("id", info.id);
  visit("backend", info.backend);
  visit("kind", info.kind);
  visit("name", info.name);
  visit("vendor", info.vendor);
  visit("driver", info.driver);
  visit("compute_capability", info.compute_capability);
  visit("units", info.units);
  visit("warp_width", info.warp_width);
  visit("clock_mhz", info.clock_mhz);
  visit("memory_bytes", info.memory_bytes);
  visit("max_allocation_bytes", info.max_allocation_bytes);
  visit("cache_bytes", info.cache_bytes);
  visit("max_shared_bytes", info.max_shared_bytes);
  visit("max_constant_bytes", info.max_constant_bytes);
  visit("max_block_threads", info.max_block_threads);
  visit("max_block", info.max_block);
  visit("max_grid", info.max_grid);
  visit("max_cluster_blocks", info.max_cluster_blocks);
  visit("has_f64", info.has_f64);
  visit("maps_host_memory", info.maps_host_memory);
  visit("has_tensor_maps", info.has_tensor_maps);
  visit("pci_address", info.pci_address);
  visit("has_fma", info.has_fma);
  visit("has_denormals", info.has_denormals);
  visit("has_exact_division", info.has_exact_division);
  visit("has_textures", info.has_textures);
}

template <typename Visit>
void for_each_field(Work& work, const Visit& visit) {
  visit("kernel", work.kernel);
  visit("type", work.type);
  visit("flops", work.flops);
  visit("bytes", work.bytes);
  visit("input_bytes", work.input_bytes);
  visit("output_bytes", work.output_bytes);
  visit("threads", work.threads);
  visit("block_threads", work.block_threads);
  visit("block_shared_bytes", work.block_shared_bytes);
  visit("coupled_bytes", work.coupled_bytes);
  visit("launches", work.launches);
}

/// Of a DeviceInfo or a Work.
template <typename Object>
[[nodiscard]] Json json_of(Object object) {
  Json json;
  for_each_field(object, [&]<typename T>(const char* key, const T& member) {
    if constexpr (std::is_enum_v<T>) {
      json[key] = name_of(member);
    } else if constexpr (std::same_as<T, Dim3>) {
      json[key] = {member.x, member.y, member.z};
    } else {
      json[key] = member;
    }
  });
  return json;
}

/// Refuses the value of `key` unless it `is` what it should be.
inline void expect(bool is, std::string_view key, const Json& value, std::string_view what) {
  if (is) return;
  constexpr std::size_t most_shown = 40;
  std::string shown = value.is_number_float() ? fmt::format("{}", value.get<double>())
                                              : value.dump(-1, ' ', true, Json::error_handler_t::replace);
  if (shown.size() > most_shown) shown = shown.substr(0, most_shown) + "...";
  refuse("\"{}\" is {}, but must be {}", key, value.is_null() ? "missing" : shown, what);
}

/// Null if `json` has no such key.
inline const Json& member_of(const Json& json, std::string_view key) {
  static const Json none;
  const auto found = json.find(std::string{key});
  return found != json.end() ? *found : none;
}

/// Refuses a value of another type than `member`, and a negative number. Returns false for the name of an
/// enumerator that this release lacks.
template <typename T>
bool read_value(std::string_view key, const Json& value, T& member) {
  if constexpr (std::is_enum_v<T>) {
    std::string name;
    read_value(key, value, name);
    // Or else a slip such as "CUDA" would pass for the name of something new.
    expect(name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos, key, value,
           "a word in lower case");
    const auto is_named = [&](auto... enumerators) {
      return ((member = enumerators, name_of(member) == name) || ...);
    };
    if constexpr (std::same_as<T, Backend>) return is_named(Backend::cpu, Backend::cuda, Backend::opencl);
    if constexpr (std::same_as<T, DeviceKind>) return is_named(DeviceKind::cpu, DeviceKind::gpu);
    if constexpr (std::same_as<T, Type>) return attempt([&] { member = parse_type(name); });
  } else if constexpr (std::same_as<T, Dim3>) {
    expect(value.is_array() && value.size() == 3, key, value, "a list of three numbers");
    return read_value(key, value[0], member.x) && read_value(key, value[1], member.y) &&
           read_value(key, value[2], member.z);
  } else {
    if constexpr (std::same_as<T, std::string>) {
      expect(value.is_string(), key, value, "text in double quotes");
    } else if constexpr (std::same_as<T, bool>) {
      expect(value.is_boolean(), key, value, "true or false");
    } else {
      const double number = value.is_number() ? value.get<double>() : -1;
      expect(std::isfinite(number) && number >= 0, key, value, "a number from 0 up");
      if constexpr (std::integral<T>) {
        expect(number == std::floor(number) && number < std::ldexp(1, std::numeric_limits<T>::digits), key,
               value, fmt::format("a whole number below 2^{}", std::numeric_limits<T>::digits));
      }
    }
    member = value.get<T>();
    return true;
  }
}

/// The inverse of json_of. A member whose key is missing or null stays as it is. Returns false for an object
/// of a later release, with a backend, kind or type that this one lacks.
template <typename Object>
[[nodiscard]] bool read_fields(const Json& json, Object& object) {
  bool is_known = true;
  for_each_field(object, [&](const char* key, auto& member) {
    if (const Json& value = member_of(json, key); !value.is_null())
      is_known &= read_value(key, value, member);
  });
  return is_known;
}

}  // namespace troika::model
