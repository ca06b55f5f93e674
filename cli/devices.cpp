#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "troika/device_info.hpp"

namespace troika::cli {
namespace {

std::string size_text(std::size_t bytes) {
  if (bytes == 0) return "-";
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB"};
  auto amount = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; amount >= 1024 && unit + 1 < units.size(); ++unit) amount /= 1024;
  return fmt::format("{:.4g} {}", amount, units[unit]);
}

std::string extents_text(const Dim3& extents) {
  return fmt::format("{} x {} x {}", extents.x, extents.y, extents.z);
}

void print_device(const DeviceInfo& info) {
  const auto row = [](std::string_view label, const auto& value) {
    print(fmt::format("  {:<20}{}\n", label, value));
  };
  const auto yes_no = [](bool yes) { return yes ? "yes" : "no"; };
  print(fmt::format("{}  {}\n", info.id, info.name));
  row("kind", name_of(info.kind));
  row("vendor", info.vendor);
  row("driver", info.driver);
  if (info.compute_capability != 0) {
    row("compute capability",
        fmt::format("{}.{}", info.compute_capability / 10, info.compute_capability % 10));
  }
  row("units", info.units);
  row("warp width", info.warp_width);
  if (info.clock_mhz != 0) row("clock", fmt::format("{} MHz", info.clock_mhz));
  row("memory", size_text(info.memory_bytes));
  row("largest allocation", size_text(info.max_allocation_bytes));
  row("last-level cache", size_text(info.cache_bytes));
  row("shared memory", size_text(info.max_shared_bytes));
  row("constant memory", size_text(info.max_constant_bytes));
  row("largest block",
      fmt::format("{} threads, within {}", info.max_block_threads, extents_text(info.max_block)));
  row("largest grid", extents_text(info.max_grid));
  if (info.max_cluster_blocks > 1) row("largest cluster", fmt::format("{} blocks", info.max_cluster_blocks));
  row("f64", yes_no(info.has_f64));
  row("maps host memory", yes_no(info.maps_host_memory));
}

std::string json_text(const DeviceList& list) {
  using Json = nlohmann::ordered_json;
  const auto extents = [](const Dim3& dim) { return Json::array({dim.x, dim.y, dim.z}); };
  Json json{{"devices", Json::array()}, {"unavailable", Json::array()}};
  for (const DeviceInfo& info : list.devices) {
    json["devices"].push_back({{"id", info.id},
                               {"backend", name_of(info.backend)},
                               {"kind", name_of(info.kind)},
                               {"name", info.name},
                               {"vendor", info.vendor},
                               {"driver", info.driver},
                               {"compute_capability", info.compute_capability},
                               {"units", info.units},
                               {"warp_width", info.warp_width},
                               {"clock_mhz", info.clock_mhz},
                               {"memory_bytes", info.memory_bytes},
                               {"max_allocation_bytes", info.max_allocation_bytes},
                               {"cache_bytes", info.cache_bytes},
                               {"max_shared_bytes", info.max_shared_bytes},
                               {"max_constant_bytes", info.max_constant_bytes},
                               {"max_block_threads", info.max_block_threads},
                               {"max_block", extents(info.max_block)},
                               {"max_grid", extents(info.max_grid)},
                               {"max_cluster_blocks", info.max_cluster_blocks},
                               {"has_f64", info.has_f64},
                               {"maps_host_memory", info.maps_host_memory}});
  }
  for (const UnavailableBackend& absent : list.unavailable) {
    json["unavailable"].push_back({{"backend", name_of(absent.backend)}, {"reason", absent.reason}});
  }
  // A driver's strings need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

void run_devices(const DevicesArguments& arguments) {
  const DeviceList list = list_devices();
  if (arguments.json) return print(json_text(list));
  for (const DeviceInfo& info : list.devices) {
    if (&info != list.devices.data()) print("\n");
    print_device(info);
  }
  for (const UnavailableBackend& absent : list.unavailable) {
    print(fmt::format("\n{} is unavailable: {}\n", name_of(absent.backend), absent.reason));
  }
}

}  // namespace troika::cli
