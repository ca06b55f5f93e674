#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>

#include "core/fail.hpp"
#include "model/probe/groups.hpp"

namespace troika {
namespace {

using namespace probing;

struct Group {
  std::string_view name;
  void (*measure)(const Lab&);
};

constexpr std::array groups{
    Group{"rate", measure_rate},
    Group{"bandwidth", measure_bandwidth},
    Group{"onchip", measure_onchip},
    Group{"latency", measure_latency},
    Group{"stride", measure_stride},
    Group{"banks", measure_banks},
    Group{"divergence", measure_divergence},
    Group{"blocks", measure_blocks},
    Group{"atomics", measure_atomics},
    Group{"launch", measure_launch},
    Group{"transfer", measure_transfer},
    Group{"concurrency", measure_concurrency},
    Group{"operations", measure_operations},
};

}  // namespace

std::vector<std::string> probe_groups() {
  std::vector<std::string> names;
  names.reserve(groups.size());
  for (const Group& group : groups) names.emplace_back(group.name);
  return names;
}

DeviceProfile probe(const Device& device, const ProbeOptions& options) {
  for (const std::string& name : options.groups) {
    if (std::ranges::count(groups, name, &Group::name) == 0)
      refuse("probe: '{}' is not a group; choose from {}", name, fmt::join(probe_groups(), ", "));
  }
  if (!std::isfinite(options.seconds) || options.seconds <= 0)
    refuse("probe: seconds is {}, but must be finite and more than 0", options.seconds);

  DeviceProfile profile{.device = device.info(),
                        .date = fmt::format("{:%Y-%m-%dT%H:%M:%S}Z", fmt::gmtime(std::time(nullptr)))};
  const Lab lab{device, options.seconds, profile};
  for (const Group& group : groups) {
    if (!options.groups.empty() && std::ranges::count(options.groups, group.name) == 0) continue;
    if (options.progress) options.progress(group.name);
    group.measure(lab);
  }
  return profile;
}

}  // namespace troika
