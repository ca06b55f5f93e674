// NVIDIA's generations, from the CUDA programming guide's table of compute capabilities and its occupancy
// calculator.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/fail.hpp"
#include "troika/occupancy.hpp"

namespace troika {
namespace {

struct Generation {
  int capability;
  std::string_view alias;
  std::string_view card;
  int multiprocessors, clock_mhz;
  int processors, f64_processors;
  int max_warps, max_blocks;
  int shared_kib, block_shared_kib;
};

// clang-format off
constexpr auto generations = std::to_array<Generation>({
    { 10, "g80",       "GeForce 8800 Ultra",  16, 1512,   8,  0, 24,  8,  16,  16},
    { 13, "gt200",     "GeForce GTX 280",     30, 1296,   8,  1, 32,  8,  16,  16},
    { 20, "fermi",     "Tesla C2050",         14, 1150,  32, 16, 48,  8,  48,  48},
    { 35, "kepler",    "Tesla K40",           15,  745, 192, 64, 64, 16,  48,  48},
    { 52, "maxwell",   "GeForce GTX 980",     16, 1216, 128,  4, 64, 32,  96,  48},
    { 61, "pascal",    "GeForce GTX 1080",    20, 1733, 128,  4, 64, 32,  96,  48},
    { 70, "volta",     "V100 SXM2",           80, 1530,  64, 32, 64, 32,  96,  96},
    { 75, "turing",    "T4",                  40, 1590,  64,  2, 32, 16,  64,  64},
    { 80, "ampere",    "A100",               108, 1410,  64, 32, 64, 32, 164, 163},
    { 86, "",          "GeForce RTX 3090",    82, 1695, 128,  2, 48, 16, 100,  99},
    { 87, "orin",      "Jetson AGX Orin",     16, 1300, 128,  2, 48, 16, 164, 163},
    { 89, "ada",       "GeForce RTX 4090",   128, 2520, 128,  2, 48, 24, 100,  99},
    { 90, "hopper",    "H100 SXM",           132, 1980, 128, 64, 64, 32, 228, 227},
    {100, "blackwell", "B200",               148, 1965, 128, 64, 64, 32, 228, 227},
    {120, "",          "GeForce RTX 5090",   170, 2407, 128,  2, 48, 24, 100,  99},
});
// clang-format on

std::string name_of(const Generation& generation) { return fmt::format("sm_{}", generation.capability); }

Architecture described(const Generation& generation) {
  constexpr std::size_t kib = 1024;
  const int capability = generation.capability;
  Architecture chip{.name = name_of(generation),
                    .card = std::string{generation.card},
                    .multiprocessors = generation.multiprocessors,
                    .clock_mhz = generation.clock_mhz,
                    .processors = generation.processors,
                    .f64_processors = generation.f64_processors,
                    .max_warps = generation.max_warps,
                    .max_blocks = generation.max_blocks,
                    .max_block_threads = 1024,
                    .registers = 65536,
                    .max_thread_registers = 255,
                    .register_unit = 256,
                    .warp_unit = 4,
                    .shared_bytes = generation.shared_kib * kib,
                    .max_block_shared_bytes = generation.block_shared_kib * kib,
                    .reserved_shared_bytes = capability >= 80 ? kib : 0,
                    .shared_unit = capability >= 80 || capability == 20 ? 128U : 256U};
  if (capability == 20) {
    chip.registers = 32768;
    chip.max_thread_registers = 63;
    chip.register_unit = 64;
    chip.warp_unit = 2;
  } else if (capability < 20) {
    chip.operations_per_clock = 3;  // A multiply-add, and a multiplication in the special-function unit.
    chip.max_block_threads = 512;
    chip.registers = capability == 10 ? 8192 : 16384;
    chip.max_thread_registers = 124;
    chip.register_unit = capability == 10 ? 256 : 512;
    chip.warp_unit = 2;
    chip.registers_by_block = true;
    chip.shared_unit = 512;
  }
  return chip;
}

}  // namespace

std::int64_t Architecture::resident_threads() const noexcept {
  return std::int64_t{multiprocessors} * max_warps * warp_width;
}

double Architecture::peak_flops(Type type) const {
  if (type != Type::f32 && type != Type::f64) {
    refuse("Architecture::peak_flops: the type is {}, but only f32 and f64 have a peak",
           troika::name_of(type));
  }
  const int per_clock = type == Type::f32 ? processors * operations_per_clock : 2 * f64_processors;
  return 1e6 * clock_mhz * multiprocessors * per_clock;
}

std::vector<std::string> architecture_names() {
  std::vector<std::string> names;
  for (const Generation& generation : generations) {
    if (!generation.alias.empty()) names.emplace_back(generation.alias);
    names.push_back(name_of(generation));
  }
  return names;
}

Architecture architecture_named(std::string_view name) {
  for (const Generation& generation : generations) {
    if (name == name_of(generation) || (!name.empty() && name == generation.alias))
      return described(generation);
  }
  refuse("'{}' is not a known architecture; choose from {}", name, fmt::join(architecture_names(), ", "));
}

std::optional<Architecture> architecture_of(const DeviceInfo& device) {
  const auto* const generation =
      std::ranges::find(generations, device.compute_capability, &Generation::capability);
  if (generation == generations.end()) return std::nullopt;
  Architecture chip = described(*generation);
  chip.card = device.name;
  chip.multiprocessors = device.units;
  chip.clock_mhz = device.clock_mhz;
  return chip;
}

}  // namespace troika
