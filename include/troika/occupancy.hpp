#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "troika/device_info.hpp"
#include "troika/kernel.hpp"
#include "troika/launch.hpp"
#include "troika/type.hpp"

namespace troika {

/// A GPU by its specification. Fill one in for a chip that the library does not know.
struct TROIKA_API Architecture {
  std::string name{};  ///< Such as "sm_90".
  std::string card{};  ///< The product that has this many multiprocessors and this clock.
  int multiprocessors = 0;
  int clock_mhz = 0;

  // The rest is for one multiprocessor.

  int processors = 0;            ///< For f32.
  int f64_processors = 0;        ///< Each does a multiply-add, two operations, a clock.
  int operations_per_clock = 2;  ///< Of an f32 processor.

  int warp_width = 32;
  int max_warps = 0;
  int max_blocks = 0;
  int max_block_threads = 0;

  int registers = 0;
  int max_thread_registers = 0;
  int register_unit = 1;  ///< A warp's registers, or a block's, are rounded up to a multiple of this.
  int warp_unit = 1;      ///< Registers go to this many warps at a time.
  bool registers_by_block = false;

  std::size_t shared_bytes = 0;
  std::size_t max_block_shared_bytes = 0;
  std::size_t reserved_shared_bytes = 0;  ///< What the driver adds to each block's.
  std::size_t shared_unit = 1;            ///< A block's shared memory is rounded up to a multiple of this.

  /// The most threads that the whole chip holds at once.
  [[nodiscard]] std::int64_t resident_threads() const noexcept;
  /// Operations a second of the whole chip in f32 or f64, without tensor cores.
  [[nodiscard]] double peak_flops(Type type) const;
};

/// The names that architecture_named knows, oldest first.
[[nodiscard]] TROIKA_API std::vector<std::string> architecture_names();

/// By compute capability, such as "sm_90", or by chip or family, such as "g80" or "hopper".
/// An unknown name is an error that lists the known ones.
[[nodiscard]] TROIKA_API Architecture architecture_named(std::string_view name);

/// With the device's own multiprocessors and clock. Nothing but for an NVIDIA GPU of a known generation,
/// through CUDA or OpenCL: no other driver says what its multiprocessors hold.
[[nodiscard]] TROIKA_API std::optional<Architecture> architecture_of(const DeviceInfo& device);

/// What one block of a launch takes.
struct BlockUsage {
  int threads = 0;
  int registers = 0;             ///< A thread. At 0 they limit nothing.
  std::size_t shared_bytes = 0;  ///< Static and dynamic.
};

enum class Resource { warps, blocks, registers, shared_memory };

/// "warps", "blocks", "registers" or "shared memory".
[[nodiscard]] TROIKA_API std::string_view name_of(Resource resource);

/// What one multiprocessor holds at once.
struct Occupancy {
  int blocks = 0;  ///< 0 if even one block is too large to launch.
  int warps = 0;
  int threads = 0;
  double fraction = 0;               ///< Of the most warps that it can hold.
  Resource limit = Resource::warps;  ///< Of those that allow no more blocks, the first.

  // The blocks that each resource alone allows. Nothing for one that a block does not use.

  int blocks_by_warps = 0;
  std::optional<int> blocks_by_registers{};
  std::optional<int> blocks_by_shared_memory{};
};

[[nodiscard]] TROIKA_API Occupancy occupancy(const Architecture& architecture, const BlockUsage& block);

/// For a compiled kernel on its device. Refused where the architecture or the kernel's registers are unknown.
[[nodiscard]] TROIKA_API Occupancy occupancy(const Kernel& kernel, const Launch& launch);

}  // namespace troika
