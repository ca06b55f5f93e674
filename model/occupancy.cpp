#include "troika/occupancy.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <tuple>
#include <utility>

#include "core/fail.hpp"
#include "kernels/common/arithmetic.hpp"

namespace troika {
namespace {

using kernels::divide_up;
using kernels::round_up;

void check(const Architecture& chip, const BlockUsage& block) {
  if (block.threads < 1) refuse("occupancy: a block has {} threads, but needs at least 1", block.threads);
  if (block.registers < 0) refuse("occupancy: a thread cannot have {} registers", block.registers);
  if (std::min({chip.warp_width, chip.max_warps, chip.max_blocks, chip.register_unit, chip.warp_unit}) < 1 ||
      chip.shared_unit == 0) {
    refuse("occupancy: the architecture's warp_width, max_warps, max_blocks and units must be at least 1");
  }
}

std::optional<int> blocks_by_registers(const Architecture& chip, int registers, std::int64_t warps) {
  if (registers == 0) return std::nullopt;
  if (registers > chip.max_thread_registers) return 0;
  const std::int64_t per_warp = std::int64_t{registers} * chip.warp_width;
  if (chip.registers_by_block) {
    return static_cast<int>(chip.registers /
                            round_up(round_up(warps, chip.warp_unit) * per_warp, chip.register_unit));
  }
  // Each of warp_unit schedulers has its own part of the register file, and no warp spans two.
  const std::int64_t per_scheduler = chip.registers / chip.warp_unit / round_up(per_warp, chip.register_unit);
  return static_cast<int>(per_scheduler * chip.warp_unit / warps);
}

std::optional<int> blocks_by_shared_memory(const Architecture& chip, std::size_t bytes) {
  if (bytes > chip.max_block_shared_bytes) return 0;
  const auto taken = static_cast<std::int64_t>(bytes + chip.reserved_shared_bytes);
  if (taken == 0) return std::nullopt;
  return static_cast<int>(chip.shared_bytes / round_up(taken, static_cast<std::int64_t>(chip.shared_unit)));
}

}  // namespace

std::string_view name_of(Resource resource) {
  switch (resource) {
    case Resource::warps: return "warps";
    case Resource::blocks: return "blocks";
    case Resource::registers: return "registers";
    case Resource::shared_memory: return "shared memory";
  }
  refuse("{} is not a Resource", static_cast<int>(resource));
}

Occupancy occupancy(const Architecture& architecture, const BlockUsage& block) {
  check(architecture, block);
  const auto warps = static_cast<int>(divide_up(block.threads, architecture.warp_width));
  Occupancy result{
      .blocks_by_warps = block.threads > architecture.max_block_threads ? 0 : architecture.max_warps / warps,
      .blocks_by_registers = blocks_by_registers(architecture, block.registers, warps),
      .blocks_by_shared_memory = blocks_by_shared_memory(architecture, block.shared_bytes)};
  const std::array allowed{
      std::pair{result.blocks_by_warps, Resource::warps},
      std::pair{architecture.max_blocks, Resource::blocks},
      std::pair{result.blocks_by_registers.value_or(INT_MAX), Resource::registers},
      std::pair{result.blocks_by_shared_memory.value_or(INT_MAX), Resource::shared_memory}};
  std::tie(result.blocks, result.limit) = std::ranges::min(allowed);
  result.warps = result.blocks * warps;
  result.threads = result.blocks * block.threads;
  result.fraction = static_cast<double>(result.warps) / architecture.max_warps;
  return result;
}

Occupancy occupancy(const Kernel& kernel, const Launch& launch) {
  const Device device = kernel.device();
  const KernelInfo& info = kernel.info();
  const std::optional<Architecture> chip = architecture_of(device.info());
  if (!chip) {
    fail(ErrorCode::unsupported, "occupancy: {} ({}) is not a GPU of a known architecture", device.info().id,
         device.info().name);
  }
  if (!info.registers) {
    fail(ErrorCode::unsupported, "occupancy: {} does not say how many registers {} takes; give a BlockUsage",
         device.info().id, info.name);
  }
  const auto clamped = [](std::int64_t extent) { return std::clamp<std::int64_t>(extent, 0, 1 << 20); };
  const std::int64_t threads =
      clamped(clamped(launch.block.x) * clamped(launch.block.y) * clamped(launch.block.z));
  return occupancy(*chip,
                   {.threads = static_cast<int>(threads),
                    .registers = *info.registers,
                    .shared_bytes = info.static_shared_bytes + std::min(launch.shared_bytes, SIZE_MAX / 2)});
}

}  // namespace troika
