// Whether a pass on a CPU goes by columns or by rows, and what that costs. Times are in cycles of one core.
#include <algorithm>
#include <cmath>

#include "kernels/common/arithmetic.hpp"
#include "kernels/fft/cpu_plan.hpp"
#include "kernels/fft/cpu_tables.hpp"

namespace troika::kernels::fft_lines {
namespace {

constexpr std::int64_t max_row_points = 1 << 17;
constexpr std::int64_t max_padded = 1 << 14;

double stages_cycles(std::int64_t length) { return 2.3 * std::log2(static_cast<double>(length)); }

double filled(std::int64_t lanes, int width) {
  return static_cast<double>(round_up(lanes, width / 2)) / static_cast<double>(lanes);
}

}  // namespace

std::int64_t items_per_block(int units, const FftPass& pass, const Layout& layout, std::int64_t items) {
  const std::int64_t unit = layout.breadth > 0 ? 1 : width_of(pass.type);
  const std::int64_t share = std::clamp<std::int64_t>(items * pass.on_chip() / (4 * units), 4096, 32768);
  return round_up(divide_up(share, pass.on_chip()), unit);
}

std::optional<Layout> layout_of(const DeviceInfo& device, const FftPass& pass) {
  const int width = width_of(pass.type);
  const std::int64_t n = pass.on_chip();
  std::optional<Layout> best;
  const auto consider = [&](std::int64_t height, std::int64_t breadth, double cycles) {
    const std::int64_t spare = breadth > 0 ? divide_up(height, width) * round_up(breadth, width)
                                           : divide_up(pass.length, chunk_lines);
    Layout layout{height, breadth,
                  static_cast<std::size_t>(round_up(height, width) + chunk_lines + spare) * 2 * line_bytes};
    if (layout.shared_bytes > device.max_shared_bytes) return;
    layout.cost = 0.5 + cycles / 56 * static_cast<double>(n) / static_cast<double>(pass.length);
    if (!best || layout.cost < best->cost) best = layout;
  };
  if (pass.padded > max_padded) return best;
  const double transforms = (pass.padded ? 2 : 1) * (pass.filtered ? 2 : 1);
  const bool rows = pass.columns == 1 && pass.done == 1 && n <= max_row_points &&
                    (pass.padded == 0 || !(pass.filtered || pass.input.chirped || pass.output.chirped));
  if (n <= max_lines)
    consider(n, 0,
             (20 + transforms * stages_cycles(n)) * filled(pass.columns * pass.slabs, width) *
                 (n > 256 ? 1.3 : 1) * (n > 2048 ? 1.5 : 1));
  if (rows) {
    for (std::int64_t breadth = width / 2; breadth <= n / (width / 2) && breadth <= 512; ++breadth) {
      const std::int64_t height = n / breadth;
      if (height * breadth != n || height > max_lines) continue;
      consider(height, breadth,
               (8 + transforms * (stages_cycles(height) + 8)) * filled(breadth, width) +
                   (8 + transforms * stages_cycles(breadth)) * filled(height, width) +
                   100.0 / double(height) + 100.0 / double(breadth));
    }
  }
  return best;
}

std::optional<double> cost(const DeviceInfo& device, const FftPass& pass) {
  const std::optional<Layout> layout = layout_of(device, pass);
  return layout ? std::optional{layout->cost} : std::nullopt;
}

}  // namespace troika::kernels::fft_lines
