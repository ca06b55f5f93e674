#include <algorithm>
#include <array>
#include <cstdlib>

#include "backends/opencl/device.hpp"
#include "core/fail.hpp"
#include "core/process.hpp"

namespace troika::backend::opencl {
namespace {

// Queries from vendors' extensions and from later versions, which a device may refuse.
constexpr cl_device_info nvidia_capability_major = 0x4000;
constexpr cl_device_info nvidia_capability_minor = 0x4001;
constexpr cl_device_info nvidia_warp_size = 0x4003;
constexpr cl_device_info amd_wavefront_width = 0x4043;
constexpr cl_device_info preferred_work_group_multiple = 0x1067;
constexpr cl_device_info pci_bus_info = 0x410F;

template <typename Value>
Value get(cl_device_id device, cl_device_info name) {
  return query<Value>(driver().clGetDeviceInfo, device, name);
}

std::string get_text(cl_device_id device, cl_device_info name) {
  return query_text(driver().clGetDeviceInfo, device, name);
}

/// 0 if the device does not know the query.
template <typename Value>
int get_optional(cl_device_id device, cl_device_info name) {
  Value value = 0;
  return driver().clGetDeviceInfo(device, name, sizeof value, &value, nullptr) == CL_SUCCESS
             ? static_cast<int>(value)
             : 0;
}

bool is_cpu(cl_device_id device) {
  const auto type = get<cl_device_type>(device, CL_DEVICE_TYPE);
  return (type & CL_DEVICE_TYPE_CPU) != 0 && (type & CL_DEVICE_TYPE_GPU) == 0;
}

/// TROIKA_OPENCL_KIND overrides it, so that either shape of kernel can be tested on any device.
DeviceKind kind_of(cl_device_id device) {
  const char* forced = std::getenv("TROIKA_OPENCL_KIND");
  if (forced == nullptr || *forced == '\0') return is_cpu(device) ? DeviceKind::cpu : DeviceKind::gpu;
  for (const DeviceKind kind : {DeviceKind::cpu, DeviceKind::gpu}) {
    if (name_of(kind) == forced) return kind;
  }
  refuse("TROIKA_OPENCL_KIND is '{}', but must be cpu or gpu", forced);
}

/// Setting the variable to "off" hides a feature, so that a device without it can be imitated.
bool is_shown(const char* variable) {
  const char* forced = std::getenv(variable);
  if (forced == nullptr || *forced == '\0') return true;
  if (std::string_view{forced} != "off") refuse("{} is '{}', but can only be off", variable, forced);
  return false;
}

/// TROIKA_OPENCL_LIMITS imitates the least GPU of another vendor that the kernels are written for.
DeviceInfo within_forced_limits(DeviceInfo info) {
  const char* forced = std::getenv("TROIKA_OPENCL_LIMITS");
  if (forced == nullptr || *forced == '\0') return info;
  if (std::string_view{forced} != "low") refuse("TROIKA_OPENCL_LIMITS is '{}', but can only be low", forced);
  info.compute_capability = 0;
  info.max_block_threads = std::min(info.max_block_threads, 256);
  info.max_shared_bytes = std::min<std::size_t>(info.max_shared_bytes, 32 << 10);
  return info;
}

bool has_f32_feature(cl_device_id device, cl_device_fp_config features) {
  return (get<cl_device_fp_config>(device, CL_DEVICE_SINGLE_FP_CONFIG) & features) == features;
}

int warp_width_of(cl_device_id device) {
  if (is_cpu(device)) return get_optional<cl_uint>(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
  if (const int width = get_optional<cl_uint>(device, nvidia_warp_size)) return width;
  if (const int width = get_optional<cl_uint>(device, amd_wavefront_width)) return width;
  return get_optional<std::size_t>(device, preferred_work_group_multiple);
}

std::string pci_address_of(cl_device_id device) {
  std::array<cl_uint, 4> parts{};  // Domain, bus, device and function.
  if (driver().clGetDeviceInfo(device, pci_bus_info, sizeof parts, &parts, nullptr) != CL_SUCCESS) return {};
  return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", parts[0], parts[1], parts[2], parts[3]);
}

bool is_usable(cl_device_id device) {
  const std::string version = get_text(device, CL_DEVICE_VERSION);
  return get<cl_bool>(device, CL_DEVICE_AVAILABLE) != 0 &&
         get<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE) != 0 && !version.starts_with("OpenCL 1.0") &&
         !version.starts_with("OpenCL 1.1");
}

/// Calls clGetPlatformIDs or clGetDeviceIDs. They fail where there is nothing to list.
template <typename Id, typename Function, typename... Args>
std::vector<Id> enumerate(Function function, Args... arguments) {
  cl_uint count = 0;
  if (function(arguments..., 0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<Id> ids(count);
  check(function(arguments..., count, ids.data(), nullptr), "listing devices");
  return ids;
}

/// Khronos's loader cuts the list in OCL_ICD_FILENAMES short where it lies, in the environment. The host's
/// child processes would then see only the first platform.
std::vector<cl_platform_id> list_platforms() {
  char* const variable = std::getenv("OCL_ICD_FILENAMES");
  const std::string whole = variable != nullptr ? variable : "";
  auto platforms = enumerate<cl_platform_id>(driver().clGetPlatformIDs);
  if (variable != nullptr && whole != variable) std::ranges::copy(whole, variable);
  return platforms;
}

struct Devices {
  Devices() {
    const std::vector<cl_platform_id> platforms = list_platforms();
    if (platforms.empty()) {
      fail(ErrorCode::unavailable,
           "no OpenCL platform is installed; install the GPU's driver, or PoCL for the CPU");
    }
    for (cl_platform_id platform : platforms) {
      for (cl_device_id id : enumerate<cl_device_id>(driver().clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL)) {
        if (is_usable(id)) ids.insert(is_cpu(id) ? ids.end() : std::ranges::find_if(ids, is_cpu), id);
      }
    }
    if (ids.empty())
      fail(ErrorCode::unavailable, "no OpenCL platform has a device with version 1.2 and a compiler");
  }

  std::vector<cl_device_id> ids;  ///< GPUs first.
};

}  // namespace

const std::vector<cl_device_id>& all_devices() { return detail::everlasting<Devices>().ids; }

DeviceInfo describe(cl_device_id device) {
  constexpr int most = INT32_MAX;
  constexpr int nvidia_max_grid_yz = 65535;
  const auto listed = std::ranges::find(all_devices(), device);
  auto* const platform = get<cl_platform_id>(device, CL_DEVICE_PLATFORM);
  const auto max_block = get<std::array<std::size_t, 16>>(device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  const int capability = 10 * get_optional<cl_uint>(device, nvidia_capability_major) +
                         get_optional<cl_uint>(device, nvidia_capability_minor);
  return within_forced_limits({
      // A borrowed sub-device is in no list.
      .id =
          listed == all_devices().end() ? "opencl" : fmt::format("opencl:{}", listed - all_devices().begin()),
      .backend = Backend::opencl,
      .kind = kind_of(device),
      .name = get_text(device, CL_DEVICE_NAME),
      .vendor = get_text(device, CL_DEVICE_VENDOR),
      .driver = fmt::format("{} {}", query_text(driver().clGetPlatformInfo, platform, CL_PLATFORM_NAME),
                            get_text(device, CL_DRIVER_VERSION)),
      .compute_capability = capability,
      .units = static_cast<int>(get<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS)),
      .warp_width = warp_width_of(device),
      .clock_mhz = static_cast<int>(get<cl_uint>(device, CL_DEVICE_MAX_CLOCK_FREQUENCY)),
      .memory_bytes = get<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE),
      .max_allocation_bytes = get<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
      .cache_bytes = get<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
      .max_shared_bytes = get<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE),
      .max_constant_bytes = get<cl_ulong>(device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
      .max_block_threads = static_cast<int>(get<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE)),
      .max_block = {max_block[0], max_block[1], max_block[2]},
      .max_grid =
          capability > 0 ? Dim3{most, nvidia_max_grid_yz, nvidia_max_grid_yz} : Dim3{most, most, most},
      .has_f64 =
          is_shown("TROIKA_OPENCL_F64") && get<cl_device_fp_config>(device, CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
      // A CPU works on a CL_MEM_USE_HOST_PTR buffer where it lies. A GPU may work on a copy.
      .maps_host_memory = is_cpu(device) && get<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0,
      .pci_address = pci_address_of(device),
      .has_fma = is_shown("TROIKA_OPENCL_FMA") && has_f32_feature(device, CL_FP_FMA),
      .has_denormals = is_shown("TROIKA_OPENCL_DENORMALS") && has_f32_feature(device, CL_FP_DENORM),
      .has_exact_division = has_f32_feature(device, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
      .has_textures = get<cl_bool>(device, CL_DEVICE_IMAGE_SUPPORT) != 0,
  });
}

}  // namespace troika::backend::opencl
