#include "kernels/fft/cpu_layout.hpp"

#include <algorithm>
#include <bit>

#include "kernels/common/arithmetic.hpp"
#include "kernels/fft/cpu_tables.hpp"

namespace troika::kernels::fft_lines {
namespace {

/// Beyond these, the tables take too long to make and are too large to stay in cache.
constexpr std::int64_t max_row_points = 1 << 17;
constexpr std::int64_t max_padded = 1 << 15;
constexpr std::int64_t max_breadth = 512;

constexpr std::int64_t min_block_points = 8192;
constexpr std::int64_t max_block_points = 32768;

constexpr double near_lines = 2048;
constexpr double far_lines = 32768;

/// Times in cycles of one core, measured or estimated for a Zen 3. Up to `copy` they are for each line.
namespace cycles {
constexpr double move = 7;  ///< Between memory and a line.
constexpr double transpose = 12;
constexpr double multiply = 9;
constexpr double tangle = 16;
constexpr double conflict = 15;     ///< If the lines of a tile fall in few sets of the cache.
constexpr double near_memory = 30;  ///< For data of more than near_lines,
constexpr double far_memory = 60;   ///< or more than far_lines.
constexpr double copy = 56;         ///< In main memory, with every core at it.
constexpr double value = 2.5;       ///< To move one by itself.
constexpr double strip = 12;        ///< To find one.
constexpr double step = 70;         ///< To start a step on a tile.
constexpr double launch = 3000;
constexpr double opencl_launch = 30000;
constexpr double wake = 6000;  ///< For other cores to join in.
}  // namespace cycles

double real(std::int64_t count) { return static_cast<double>(count); }

/// For one tile. Whatever the radices, a prime factor takes about the same.
double stages_cycles(std::int64_t length) {
  const int twos = std::countr_zero(static_cast<std::uint64_t>(length));
  double per_line = 2.9 * twos;
  std::int64_t left = length >> twos;
  for (; left % 3 == 0; left /= 3) per_line += 5.3;
  for (; left % 5 == 0; left /= 5) per_line += 9.2;
  for (; left % 7 == 0; left /= 7) per_line += 14;
  for (std::int64_t prime = 11; left > 1; prime += 2) {
    for (; left % prime == 0; left /= prime) per_line += 10 + 1.3 * real(prime);
  }
  return cycles::step + per_line * real(length);
}

/// How much slower it is to work on so many lines than on few.
double crowding(std::int64_t lines) { return 1 + real(std::max<std::int64_t>(lines - 512, 0)) / 6000; }

class Estimate {
 public:
  explicit Estimate(const FftPass& pass) : pass_{&pass}, width_{width_of(pass.type)} {}

  /// For a full tile.
  [[nodiscard]] double columns() const {
    const FftPass& p = *pass_;
    double time = side(p.input, p.input.run, p.length) + side(p.output, p.output.run, p.length);
    if (p.done > 1) {
      time += cycles::multiply * real(p.length) +
              moving(p.unit > 1 ? p.unit : p.done,
                     std::min<std::int64_t>(p.length, chunk_lines) + p.length / chunk_lines + 1);
    }
    double transform = stages_cycles(p.on_chip());
    if (p.padded != 0) transform = 2 * transform + cycles::multiply * real(p.padded + p.length);
    time += transform;
    if (p.filtered) time += transform + multiplying(p.columns, p.length);
    return time * crowding(p.on_chip());
  }

  [[nodiscard]] double row(std::int64_t height, std::int64_t breadth) const {
    const FftPass& p = *pass_;
    double down = side(p.input, breadth, height) + stages_cycles(height) + cycles::transpose * real(height);
    double across = stages_cycles(breadth);
    if (p.filtered || p.padded != 0) {
      down *= 2;
      across = 2 * across + multiplying(height, breadth);
      if (p.padded != 0) down += multiplying(breadth, height);
    } else {
      across += side(p.output, height, breadth);
    }
    return (down * tiles(breadth) + across * tiles(height)) *
           crowding(std::min<std::int64_t>(p.on_chip() / width_, 4096));
  }

  /// The time for so many columns, in full tiles. A last tile pays for whole vectors, and for its ragged
  /// edge.
  [[nodiscard]] double tiles(std::int64_t columns) const {
    const std::int64_t rest = columns % width_;
    const double last = rest == 0 ? 0 : 2 * rest <= width_ ? 0.65 : 1;
    return real(columns - rest) / width_ + last + (2 * rest % width_ == 0 ? 0 : 0.1);
  }

 private:
  /// For a tile of `lines` lines, whose columns lie side by side in runs of `run`. See cpu_tiles.h.
  [[nodiscard]] double moving(std::int64_t run, std::int64_t lines) const {
    const std::int64_t value_bytes = 2 * line_bytes / width_;
    if (run == 1 && 2 * lines >= width_) {
      const double conflict = lines * value_bytes % 4096 == 0 ? cycles::conflict : 0;
      return cycles::step + cycles::strip * width_ + (cycles::transpose + conflict) * real(lines);
    }
    const double one_by_one = cycles::value * width_;
    if (2 * run < width_) return cycles::step * real(divide_up(width_, run)) + one_by_one * real(lines);

    const std::int64_t alignment = (run & -run) * value_bytes;
    const double conflict = alignment >= 2048 && alignment * lines >= 2 << 20 ? cycles::conflict : 0;
    // The share of tiles that straddle two runs. About a quarter of their values move one by one.
    const double split = run % width_ == 0 ? 0 : std::min(1.0, width_ / real(run));
    return cycles::step * (1 + split) + (cycles::move + conflict + split * one_by_one / 4) * real(lines);
  }

  [[nodiscard]] double multiplying(std::int64_t run, std::int64_t lines) const {
    return moving(pass_->lanes > 1 ? pass_->lanes : run, lines) + cycles::multiply / 2 * real(lines);
  }

  [[nodiscard]] double side(const FftSide& side, std::int64_t run, std::int64_t lines) const {
    const bool is_half = side.form == FftForm::hermitian;
    double time = moving(is_half && pass_->lanes > 1 ? pass_->lanes : run, lines);
    if (is_half && run == 1) time += cycles::value * real(width_ * lines);
    if (side.chirped) time += multiplying(run, lines / 2);
    if (side.form == FftForm::tangled)
      time += cycles::tangle * real(lines) + (run == 1 ? cycles::step * width_ : 0);
    return time;
  }

  const FftPass* pass_;
  int width_;
};

bool can_be_rows(const FftPass& pass) {
  // A row's Bluestein convolution takes the place of its filter and its chirps.
  const bool has_room = pass.padded == 0 || !(pass.filtered || pass.input.chirped || pass.output.chirped);
  return pass.columns == 1 && pass.done == 1 && pass.on_chip() <= max_row_points && has_room;
}

}  // namespace

std::optional<Layout> layout_of(const DeviceInfo& device, const FftPass& pass) {
  const int width = width_of(pass.type);
  const int units = std::max(device.units, 1);
  const std::int64_t points = pass.on_chip();
  if (pass.padded > max_padded || (points > max_lines && !can_be_rows(pass))) return std::nullopt;
  const std::int64_t items = pass.slabs * pass.columns;
  const double lines = real(items) * real(pass.length) / width;
  const auto block_points = static_cast<std::int64_t>(
      std::clamp(real(items) * real(points) / (4 * units), real(min_block_points), real(max_block_points)));
  const Estimate estimate{pass};

  std::optional<Layout> best;
  const auto consider = [&](Layout layout, std::int64_t spare_lines, double time) {
    layout.shared_bytes = (round_up(layout.height, width) + chunk_lines + spare_lines) * 2 * line_bytes;
    if (layout.shared_bytes > device.max_shared_bytes) return;
    time += lines * (lines > far_lines ? cycles::far_memory : lines > near_lines ? cycles::near_memory : 0);
    const std::int64_t blocks = divide_up(items, layout.per_block);
    time *= std::min(1.0, real(divide_up(blocks, units) * layout.per_block) / real(items));
    time += (device.backend == Backend::cpu ? cycles::launch : cycles::opencl_launch) +
            (blocks > 1 ? cycles::wake : 0);
    layout.cost = time * units / (cycles::copy * lines);
    if (!best || layout.cost < best->cost) best = layout;
  };

  if (points <= max_lines) {
    consider({.height = points, .per_block = round_up(divide_up(block_points, points), width)},
             divide_up(pass.length, chunk_lines) + chunk_lines, estimate.columns() * estimate.tiles(items));
  }
  if (!can_be_rows(pass)) return best;
  for (std::int64_t breadth = width / 2; breadth <= std::min(max_breadth, 2 * points / width); ++breadth) {
    const std::int64_t height = points / breadth;
    if (height * breadth != points || height > max_lines) continue;
    consider({.height = height, .breadth = breadth, .per_block = divide_up(block_points, points)},
             divide_up(height, width) * round_up(breadth, width),
             estimate.row(height, breadth) * real(items));
  }
  return best;
}

std::optional<double> cost(const DeviceInfo& device, const FftPass& pass) {
  const std::optional<Layout> layout = layout_of(device, pass);
  return layout ? std::optional{layout->cost} : std::nullopt;
}

}  // namespace troika::kernels::fft_lines
