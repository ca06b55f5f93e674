#include "kernels/fft/gpu_tile.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "kernels/common/arithmetic.hpp"
#include "kernels/fft/factors.hpp"

namespace troika::kernels {
namespace {

constexpr std::int64_t warp_threads = 32;
constexpr std::int64_t sector_bytes = 32;
/// A cache line, and a word of each bank of shared memory.
constexpr std::int64_t line_bytes = 128;
constexpr std::int64_t multiprocessor_registers = 65536;

/// Small tiles, so that while some blocks compute, others load and store.
constexpr std::int64_t usual_points = 2048;
constexpr std::int64_t most_columns = 256;
constexpr std::int64_t most_points = 1 << 15;
/// A tile is narrowed to stay within this, as far as two sectors.
constexpr std::int64_t large_tile_bytes = 64 << 10;

constexpr std::array general_radices{10, 9, 8, 7, 6, 5, 4, 3, 2};
constexpr std::array c32_radices{31, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16,
                                 15, 14, 13, 12, 11, 10, 9,  8,  7,  6,  5,  4,  3,  2};
/// A point takes twice the registers.
constexpr std::array c64_radices{23, 19, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2};
static_assert(general_radices[0] == FFT_LARGEST_GENERAL_RADIX && c32_radices[0] == FFT_LARGEST_RADIX);

std::span<const int> specialized_radices(Type type) {
  return type == Type::c32 ? std::span<const int>{c32_radices} : c64_radices;
}

std::int64_t bytes_of(Type type) { return static_cast<std::int64_t>(size_of(type)); }

std::uint32_t narrow(std::int64_t value) { return static_cast<std::uint32_t>(value); }

FftDivisor divisor(std::int64_t value) {
  return {narrow(value), narrow(divide_up(std::int64_t{1} << 31, value))};
}

int sweeps_of(const FftPass& pass) { return (pass.padded != 0 ? 2 : 1) * (pass.filtered ? 2 : 1); }

bool tangles(const FftPass& pass) {
  return pass.input.form == FftForm::tangled || pass.output.form == FftForm::tangled;
}

/// 0 if not even one fits.
std::int64_t tile_columns(const FftBlockLimits& limits, const FftPass& pass) {
  const std::int64_t bytes = bytes_of(pass.type);
  const std::int64_t column_bytes = pass.on_chip() * bytes;
  // A piece of a row that starts within a sector wastes its two ends, so it had better be long.
  const bool is_ragged = pass.output.run > 1 && pass.output.run * bytes % sector_bytes != 0;
  const std::int64_t ideal = std::min(pass.columns, (is_ragged ? 2 : 1) * line_bytes / bytes);
  std::int64_t columns =
      std::max(std::min(usual_points / pass.on_chip(), most_columns) / ideal * ideal, ideal);
  while (columns * bytes > 2 * sector_bytes && columns * column_bytes > large_tile_bytes) {
    columns = divide_up(columns, 2);
  }
  const auto most =
      static_cast<std::uint64_t>(std::min(limits.tile_bytes / column_bytes, most_points / pass.on_chip()));
  if (std::cmp_greater(columns, most)) columns = static_cast<std::int64_t>(std::bit_floor(most));
  return std::min(columns, pass.slabs * pass.columns);
}

/// Threads take the points in the order in which they lie, if the tile has whole runs.
FftDivisor width_for(std::int64_t run, std::int64_t columns) {
  return divisor(columns % run == 0 ? run : columns);
}

std::int64_t largest_radix(const FftTile& tile) {
  std::uint32_t largest = 1;
  for (const FftStage& stage : std::span{tile.stages, tile.stage_count})
    largest = std::max(largest, stage.radix.value);
  return largest;
}

/// A guess at what the specialized form needs so as not to spill: its points, and some to work with.
std::int64_t registers_for(const FftPass& pass, const FftTile& tile) {
  const std::int64_t points = largest_radix(tile) * bytes_of(pass.type) / 4;
  const bool holds_more = tangles(pass) || pass.filtered;
  return std::max<std::int64_t>(64, round_up(points * (holds_more ? 4 : 3) / 2 + 16, 16));
}

/// One for each of the largest butterflies, or for as few as `most` allows.
std::uint32_t threads_for(const FftTile& tile, std::int64_t most) {
  const std::int64_t butterflies = std::int64_t{tile.columns} * tile.size / largest_radix(tile);
  const std::int64_t rounds = divide_up(butterflies, most);
  return narrow(std::min(round_up(divide_up(butterflies, rounds), warp_threads), most));
}

/// Chooses the gap and the pitch at which the first threads of a block meet least in the banks.
void avoid_bank_conflicts(FftTile& tile, std::int64_t bytes, std::int64_t most_bytes) {
  // So many threads are served at once, if their slots differ modulo that number.
  const auto together = narrow(line_bytes / bytes);
  constexpr std::uint32_t sampled_threads = 96;
  struct Access {
    std::uint32_t column;
    std::uint32_t position;
    std::uint32_t leading_digit;
  };
  std::vector<std::vector<Access>> requests;
  for (std::uint32_t index = 0; index < visit_count(&tile); ++index) {
    const FftVisit visit = visit_of(&tile, index);
    const FftDivisor butterflies = tile.stages[visit.stage].butterflies;
    if (index > 2 * (tile.stage_count - 1) && !visit.writes) continue;  // As in the first two sweeps.
    for (std::uint32_t item = 0; item < std::min(tile.columns * butterflies.value, sampled_threads); ++item) {
      if (item % together == 0) requests.emplace_back();
      const FftSeat seat = seat_of(item, visit.width, butterflies);
      const std::uint32_t position = spot_of(&tile, visit.stage, seat.butterfly).position;
      requests.back().push_back({seat.column, position, quotient(position, tile.leading_weight)});
    }
  }
  const auto turns_at = [&](std::uint32_t gap, std::uint32_t pitch) {
    int turns = 0;
    for (const std::vector<Access>& request : requests) {
      std::array<std::uint8_t, line_bytes / 8> in_bank{};
      for (const Access& at : request)
        ++in_bank[(at.column * pitch + at.position + at.leading_digit * gap) & (together - 1)];
      turns += std::ranges::max(in_bank);
    }
    return turns;
  };

  const std::int64_t most_pitch =
      std::min<std::int64_t>(most_bytes / bytes / tile.columns, tile.size * 5 / 4 + 1);
  const std::uint32_t gaps = tile.size / tile.leading_weight.value - 1;
  std::pair best{turns_at(0, tile.size), tile.size};
  tile.gap = 0;
  for (std::uint32_t gap = 0; gap < together; ++gap) {
    for (std::uint32_t spare = 0; spare < (tile.columns > 1 ? together : 1); ++spare) {
      const std::uint32_t pitch = tile.size + gaps * gap + spare;
      if (pitch > most_pitch) break;
      if (const std::pair trial{turns_at(gap, pitch), pitch}; trial < best) {
        best = trial;
        tile.gap = gap;
      }
    }
  }
  tile.pitch = best.second;
}

/// All but the threads and the tables.
FftTile tile_of(const FftBlockLimits& limits, const FftPass& pass, std::span<const int> butterflies) {
  const std::int64_t size = pass.on_chip();
  const std::int64_t columns = tile_columns(limits, pass);
  FftTile tile{};
  tile.columns = narrow(columns);
  tile.length = narrow(pass.length);
  tile.padded = pass.padded != 0 ? 1 : 0;
  tile.size = narrow(size);
  tile.sweeps = sweeps_of(pass);
  tile.input_width = width_for(pass.input.run, columns);
  tile.inner_width = width_for(pass.columns, columns);
  tile.output_width = width_for(pass.output.run, columns);
  tile.pairs = divisor(pass.length / 2 + 1);

  std::vector<int> radices = radices_of(size, butterflies);
  if (radices.empty()) radices = {1};
  tile.leading_weight = divisor(size / radices.front());
  // A stage of radix 1 only seats the threads anew: so that they write whole sectors, or have a stage to turn
  // in.
  const bool returns = tile.sweeps > 1;
  const std::int64_t side_by_side =
      tile.output_width.value * size / (returns ? radices.front() : radices.back());
  if (size > 1 && side_by_side * bytes_of(pass.type) < sector_bytes && pass.output.form != FftForm::tangled) {
    radices.insert(returns ? radices.begin() : radices.end(), 1);
  }
  if (returns && radices.size() == 1) radices.push_back(1);

  std::int64_t rest = size;
  for (const int radix : radices) {
    rest /= radix;
    tile.stages[tile.stage_count++] = {divisor(radix), divisor(size / radix), narrow(rest), 0};
  }
  avoid_bank_conflicts(tile, bytes_of(pass.type), limits.tile_bytes);
  return tile;
}

/// A side's share of the time of a copy, at a point for each point of the pass.
double traffic_of(const FftPass& pass, const FftSide& side, std::int64_t columns) {
  const std::int64_t bytes = bytes_of(pass.type) / (side.form == FftForm::real ? 2 : 1);
  const std::int64_t points = pass.columns / pass.lanes * pass.length;
  const double present = static_cast<double>(std::min(side.count, points)) / static_cast<double>(points);
  // Short pieces of rows cost more, and pieces of sectors far more.
  const auto piece = static_cast<double>(columns * bytes);
  const double waste = side.run <= columns    ? 1
                       : piece < sector_bytes ? 18 / std::sqrt(piece)
                                              : 1 + 10 / piece;
  return present * waste * (side.form == FftForm::real ? 0.25 : 0.5);
}

/// Instructions for each point of one sweep.
double sweep_instructions(Type type, std::int64_t size) {
  constexpr double each_stage = 9;
  constexpr std::array<std::pair<int, double>, 4> each_factor{{{2, 2.7}, {3, 5.5}, {5, 8}, {7, 10.5}}};
  double instructions = 0;
  auto left = narrow(size);
  for (const auto& [prime, work] : each_factor) {
    for (; left % prime == 0; left /= prime) instructions += work;
  }
  // A larger prime's butterfly has about as many products for each point as it has points.
  for (std::uint32_t prime = 11; left > 1; prime += 2) {
    for (; left % prime == 0; left /= prime) instructions += prime + 4;
  }
  // Taking the largest radix that divides is quick, and seldom takes more stages than radices_of.
  left = narrow(size);
  for (const int radix : specialized_radices(type)) {
    for (; left % radix == 0; left /= radix) instructions += each_stage;
  }
  // Other sizes leave some threads idle, and some of them meet in the banks.
  return instructions * (std::has_single_bit(narrow(size)) ? 1 : 1.2);
}

}  // namespace

FftPass specialized_pass(FftPass pass) {
  if (pass.padded == 0) return pass;
  auto left = narrow(pass.length);
  for (const int radix : specialized_radices(pass.type)) {
    while (left % radix == 0) left /= radix;
  }
  if (left == 1) pass.padded = 0;
  return pass;
}

// The constants are fitted to an H100.
std::optional<double> tile_cost(const FftBlockLimits& limits, const FftPass& pass) {
  constexpr double instructions_in_a_copy = 165;
  constexpr double each_product = 8;
  const std::int64_t columns = tile_columns(limits, pass);
  if (columns == 0) return std::nullopt;

  const double memory = traffic_of(pass, pass.input, columns) + traffic_of(pass, pass.output, columns);
  const int products = (pass.done > 1 ? 2 : 0) + (tangles(pass) ? 4 : 0) + (pass.input.chirped ? 1 : 0) +
                       (pass.output.chirped ? 1 : 0);
  const double on_chip = sweeps_of(pass) * (sweep_instructions(pass.type, pass.on_chip()) + each_product);
  const double instructions =
      on_chip * static_cast<double>(pass.on_chip()) / static_cast<double>(pass.length) +
      products * each_product;
  // A block that has a multiprocessor to itself hides less of its arithmetic behind its traffic.
  const bool is_alone = columns * pass.on_chip() * bytes_of(pass.type) > large_tile_bytes * 3 / 2;
  const double arithmetic = instructions / instructions_in_a_copy;
  return std::cbrt(memory * memory * memory + arithmetic * arithmetic * arithmetic) * (is_alone ? 1.08 : 1);
}

std::int64_t tile_bytes(Type type, const FftTile& tile) { return bytes_of(type) * tile.columns * tile.pitch; }

FftTile general_tile(const FftBlockLimits& limits, const FftPass& pass, bool fixed_threads) {
  FftTile tile = tile_of(limits, pass, general_radices);
  tile.threads = fixed_threads ? narrow(limits.general_threads) : threads_for(tile, limits.general_threads);
  return tile;
}

FftTile specialized_tile(const FftBlockLimits& limits, const FftPass& pass) {
  FftTile tile = tile_of(limits, pass, specialized_radices(pass.type));
  // Each quarter of a multiprocessor has its own registers and warps.
  constexpr std::int64_t unit = 4 * warp_threads;
  const std::int64_t blocks = std::min<std::int64_t>(2, limits.tile_bytes / tile_bytes(pass.type, tile));
  const std::int64_t most = multiprocessor_registers / blocks / registers_for(pass, tile) / unit * unit;
  tile.threads = threads_for(tile, std::min(most, limits.specialized_threads));
  return tile;
}

std::int64_t resident_blocks(const FftBlockLimits& limits, const FftPass& pass, const FftTile& tile) {
  constexpr std::int64_t most_blocks = 16;
  const std::int64_t by_registers = multiprocessor_registers / (tile.threads * registers_for(pass, tile));
  const std::int64_t by_shared = limits.tile_bytes / tile_bytes(pass.type, tile);
  return std::min({by_registers, by_shared, most_blocks});
}

}  // namespace troika::kernels
