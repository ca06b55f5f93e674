#include <fmt/core.h>
#include <hwy/targets.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/version.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <string>

#include "backends/cpu/device.hpp"

namespace troika::backend::cpu {
namespace {

/// The first processor's lines of /proc/cpuinfo.
std::map<std::string, std::string> read_cpuinfo() {
  std::map<std::string, std::string> fields;
  std::ifstream file{"/proc/cpuinfo"};
  for (std::string line; std::getline(file, line) && !line.empty();) {
    const std::size_t colon = line.find(": ");
    if (colon == std::string::npos) continue;
    fields.emplace(line.substr(0, line.find_last_not_of(" \t:", colon) + 1), line.substr(colon + 2));
  }
  return fields;
}

std::string architecture() {
  utsname system{};
  return uname(&system) == 0 ? system.machine : "unknown";
}

std::size_t system_figure(int name) { return static_cast<std::size_t>(std::max(sysconf(name), 0L)); }

/// From the kernel, since the C library gives a whole socket's total on some processors, and nothing on Arm.
std::size_t last_level_cache_bytes() {
  std::size_t largest = 0;
  for (int index = 0;; ++index) {
    std::ifstream file{fmt::format("/sys/devices/system/cpu/cpu0/cache/index{}/size", index)};
    std::string kibibytes;
    if (!(file >> kibibytes)) return largest;
    largest = std::max<std::size_t>(largest, std::strtoull(kibibytes.c_str(), nullptr, 10) << 10);
  }
}

int f32_lanes() {
  const std::int64_t targets = hwy::SupportedTargets();
  return (targets & HWY_AVX3) != 0 ? 16 : (targets & HWY_AVX2) != 0 ? 8 : 4;
}

/// Without one of these, the kernels run as plain C++ that rounds a product before it adds it.
bool has_fused_vectors() { return (hwy::SupportedTargets() & (HWY_AVX2 | HWY_NEON | HWY_NEON << 1)) != 0; }

}  // namespace

DeviceInfo describe() {
  constexpr int most = INT32_MAX;
  std::map<std::string, std::string> cpuinfo = read_cpuinfo();
  const std::size_t memory_bytes = system_figure(_SC_PHYS_PAGES) * system_figure(_SC_PAGESIZE);
  return {
      .id = "cpu:0",
      .backend = Backend::cpu,
      .kind = DeviceKind::cpu,
      .name = cpuinfo.contains("model name") ? cpuinfo["model name"] : architecture() + " processor",
      .vendor = cpuinfo["vendor_id"],
      .driver = fmt::format("oneTBB {}", TBB_runtime_version()),
      .units = tbb::info::default_concurrency(),
      .warp_width = f32_lanes(),
      .clock_mhz = static_cast<int>(std::strtol(cpuinfo["cpu MHz"].c_str(), nullptr, 10)),
      .memory_bytes = memory_bytes,
      .max_allocation_bytes = memory_bytes,
      .cache_bytes = last_level_cache_bytes(),
      .max_shared_bytes = std::size_t{256} << 20,
      .max_block_threads = most,
      .max_block = {most, most, most},
      .max_grid = {most, most, most},
      .has_f64 = true,
      .maps_host_memory = true,
      .has_fma = has_fused_vectors(),
      .has_denormals = true,
      .has_exact_division = true,
      .has_textures = true,
  };
}

}  // namespace troika::backend::cpu
