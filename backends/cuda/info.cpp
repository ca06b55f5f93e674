#include <fmt/core.h>

#include <array>

#include "backends/cuda/device.hpp"

namespace troika::backend::cuda {

DeviceInfo describe(CUdevice device) {
  constexpr int portable_cluster_blocks = 8;
  const auto get = [&](CUdevice_attribute attribute) {
    int value = 0;
    check(driver().cuDeviceGetAttribute(&value, attribute, device), "describing a device");
    return value;
  };
  std::array<char, 256> name{};
  check(driver().cuDeviceGetName(name.data(), name.size() - 1, device), "describing a device");
  std::size_t memory_bytes = 0;
  check(driver().cuDeviceTotalMem(&memory_bytes, device), "describing a device");

  return {
      .id = fmt::format("cuda:{}", device),
      .backend = Backend::cuda,
      .kind = DeviceKind::gpu,
      .name = name.data(),
      .vendor = "NVIDIA",
      .driver = fmt::format("CUDA {}.{}", driver().version / 1000, driver().version % 1000 / 10),
      .compute_capability = 10 * get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                            get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
      .units = get(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
      .warp_width = get(CU_DEVICE_ATTRIBUTE_WARP_SIZE),
      .clock_mhz = get(CU_DEVICE_ATTRIBUTE_CLOCK_RATE) / 1000,
      .memory_bytes = memory_bytes,
      .max_allocation_bytes = memory_bytes,
      .cache_bytes = static_cast<std::size_t>(get(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE)),
      .max_shared_bytes =
          static_cast<std::size_t>(get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)),
      .max_constant_bytes = static_cast<std::size_t>(get(CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY)),
      .max_block_threads = get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
      .max_block = {get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X), get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                    get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)},
      .max_grid = {get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X), get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
                   get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)},
      .max_cluster_blocks = get(CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH) != 0 ? portable_cluster_blocks : 1,
      .has_f64 = true,
      .maps_host_memory = get(CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY) != 0,
      .has_tensor_maps = get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) >= 9,
      .pci_address = fmt::format("{:04x}:{:02x}:{:02x}.0", get(CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID),
                                 get(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID), get(CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID)),
      .has_fma = true,
      .has_denormals = true,
      .has_exact_division = true,
      .has_textures = true,
  };
}

}  // namespace troika::backend::cuda
