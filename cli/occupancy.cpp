#include "troika/occupancy.hpp"

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/words.hpp"
#include "troika/device.hpp"

namespace troika::cli {
namespace {

Architecture chosen_architecture(const OccupancyArguments& arguments) {
  if (!arguments.architecture.empty()) return architecture_named(arguments.architecture);
  const DeviceInfo device = open_device(arguments.backend).info();
  if (const std::optional<Architecture> chip = architecture_of(device)) return *chip;
  throw Error{ErrorCode::unsupported,
              fmt::format("{} ({}) is not a GPU of a known architecture; name one with --arch: {}", device.id,
                          device.name, fmt::join(architecture_names(), ", "))};
}

void print_row(std::string_view label, const std::string& value) {
  print(fmt::format("  {:<20}{}\n", label, value));
}

/// Three significant digits, or all those before the point.
std::string gigaflops(double flops) {
  if (flops == 0) return "none";
  return fmt::format("{:.{}f} GFLOP/s", flops / 1e9, flops < 100e9 ? 1 : 0);
}

void print_architecture(const Architecture& chip) {
  print(fmt::format("{}  {}\n", chip.name, chip.card));
  print_row("multiprocessors", fmt::format("{} of {} processors, at {} MHz", chip.multiprocessors,
                                           chip.processors, chip.clock_mhz));
  print_row("each holds", fmt::format("{} warps, {} blocks, {} registers, {} bytes of shared memory",
                                      chip.max_warps, chip.max_blocks, chip.registers, chip.shared_bytes));
  print_row("largest block",
            fmt::format("{} threads of {} registers, {} bytes of shared memory", chip.max_block_threads,
                        chip.max_thread_registers, chip.max_block_shared_bytes));
  print_row("resident threads", fmt::to_string(chip.resident_threads()));
  print_row("peak f32", gigaflops(chip.peak_flops(Type::f32)));
  print_row("peak f64", gigaflops(chip.peak_flops(Type::f64)));
}

void print_occupancy(const Architecture& chip, const BlockUsage& block, const Occupancy& held) {
  print(fmt::format("\nBlocks of {} threads, with {} registers a thread and {} bytes of shared memory\n",
                    block.threads, block.registers, block.shared_bytes));
  print_row("resident blocks", fmt::format("{} a multiprocessor{}", held.blocks,
                                           held.blocks == 0 ? ": such a block cannot be launched" : ""));
  print_row("resident warps",
            fmt::format("{} of {} ({:.3g}%)", held.warps, chip.max_warps, 100 * held.fraction));
  print_row("limited by", std::string{name_of(held.limit)});
  const auto count = [](std::optional<int> blocks) { return blocks ? fmt::to_string(*blocks) : "any"; };
  print_row("blocks allowed", fmt::format("{} by warps, {} by registers, {} by shared memory, {} at most",
                                          held.blocks_by_warps, count(held.blocks_by_registers),
                                          count(held.blocks_by_shared_memory), chip.max_blocks));
}

}  // namespace

void run_occupancy(const OccupancyArguments& arguments) {
  if (arguments.block.empty()) return print_architecture(chosen_architecture(arguments));
  const BlockUsage block{.threads = parse_number<int>("--block", arguments.block),
                         .registers = parse_number<int>("--registers", arguments.registers),
                         .shared_bytes = parse_number<std::size_t>("--shared", arguments.shared)};
  const Architecture chip = chosen_architecture(arguments);
  const Occupancy held = occupancy(chip, block);
  print_architecture(chip);
  print_occupancy(chip, block, held);
}

}  // namespace troika::cli
