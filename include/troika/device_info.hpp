#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "troika/export.hpp"
#include "troika/launch.hpp"

namespace troika {

enum class Backend { cpu, cuda, opencl };

/// What the hardware is, whichever backend drives it. It decides between GPU-shaped and CPU-shaped kernels.
enum class DeviceKind { cpu, gpu };

/// "cpu", "cuda" or "opencl".
[[nodiscard]] TROIKA_API std::string_view name_of(Backend backend);
/// "cpu" or "gpu".
[[nodiscard]] TROIKA_API std::string_view name_of(DeviceKind kind);

/// A device's identity and limits. A number that the driver does not report is 0.
struct DeviceInfo {
  std::string id{};  ///< What open_device takes, such as "cuda:0".
  Backend backend = Backend::cpu;
  DeviceKind kind = DeviceKind::cpu;
  std::string name{};
  std::string vendor{};
  std::string driver{};        ///< The driver or platform, with its version.
  int compute_capability = 0;  ///< NVIDIA's, through either API, as 10 * major + minor.

  int units = 0;       ///< Multiprocessors, compute units or CPU threads.
  int warp_width = 0;  ///< Threads that run as one on a GPU; f32 lanes in a vector on a CPU.
  int clock_mhz = 0;

  std::size_t memory_bytes = 0;
  std::size_t max_allocation_bytes = 0;
  std::size_t cache_bytes = 0;         ///< The last-level cache.
  std::size_t max_shared_bytes = 0;    ///< Static plus dynamic shared memory of one block.
  std::size_t max_constant_bytes = 0;  ///< 0 on the CPU backend, which has no such memory.

  int max_block_threads = 0;
  Dim3 max_block{};
  Dim3 max_grid{};
  int max_cluster_blocks = 1;  ///< 1 where the device has no clusters.

  bool has_f64 = false;
  bool maps_host_memory = false;  ///< Whether a PinnedBuffer can be a kernel's argument.
  bool has_tensor_maps = false;   ///< Whether a TensorMap can be made.

  /// Such as "0000:3b:00.0", or empty. Devices with the same address are one card, driven through two APIs.
  std::string pci_address{};

  // What reproducible results need of f32 arithmetic. Where there is f64, it has the last two.
  bool has_fma = false;             ///< Whether a multiply-add is fused in hardware.
  bool has_denormals = false;       ///< Whether denormal numbers are kept, rather than flushed to zero.
  bool has_exact_division = false;  ///< Whether quotients and square roots can be correctly rounded.

  bool has_textures = false;  ///< Whether a Texture can be made.
};

struct UnavailableBackend {
  Backend backend = Backend::cpu;
  std::string reason{};
};

struct DeviceList {
  std::vector<DeviceInfo> devices{};  ///< The CPU, then CUDA's devices, then OpenCL's with its GPUs first.
  std::vector<UnavailableBackend> unavailable{};
};

/// Every device on this machine, and why a backend has none. Loads the drivers but creates no context.
[[nodiscard]] TROIKA_API DeviceList list_devices();

}  // namespace troika
