#include <fmt/format.h>

#include "bench/compare/json.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "troika/device_info.hpp"

namespace troika::cli {
namespace {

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
  if (!info.pci_address.empty()) row("PCI address", info.pci_address);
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
  row("fused multiply-add", yes_no(info.has_fma));
  row("denormals", yes_no(info.has_denormals));
  row("exact division", yes_no(info.has_exact_division));
  row("maps host memory", yes_no(info.maps_host_memory));
  row("tensor maps", yes_no(info.has_tensor_maps));
  row("textures", yes_no(info.has_textures));
}

}  // namespace

void run_devices(const DevicesArguments& arguments) {
  const DeviceList list = list_devices();
  if (arguments.json) return print(compare::to_json(list));
  for (const DeviceInfo& info : list.devices) {
    if (&info != list.devices.data()) print("\n");
    print_device(info);
  }
  for (const UnavailableBackend& absent : list.unavailable) {
    print(fmt::format("\n{} is unavailable: {}\n", name_of(absent.backend), absent.reason));
  }
}

}  // namespace troika::cli
