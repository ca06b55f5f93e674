// Which method is faster, and with which tiles. Costs are nanoseconds of one core or multiprocessor for each
// f32, or half of an f64. They were fitted on an AMD EPYC with AVX2 and on an H100, and only their ratios
// matter. `troika-bench --crossover` shows how well they hold on a device.
#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "kernels/common/arithmetic.hpp"
#include "kernels/convolve/spectral.hpp"

namespace troika::kernels {
namespace {

constexpr std::int64_t max_fused_side = 2048;
constexpr std::int64_t max_fused_channels = 4;
constexpr double max_fused_floats = 4 << 20;
/// A side may be longer only to be at least twice the filter's.
constexpr std::int64_t max_tile_side = 1024;
/// Unasked, no filter takes more workspace than tiles of this size need.
constexpr std::int64_t max_automatic_points = 1 << 22;

/// The direct method is the more accurate and needs no set-up, so it wins a close race.
constexpr double least_gain = 1.1;
constexpr double least_point_cost = 1.65;

double floats_in_sum(const ConvolveProblem& problem) { return problem.sum_type() == Type::f64 ? 2 : 1; }

double direct_sample_cost(const DeviceInfo& device, const Taps& taps) {
  const auto terms =
      static_cast<double>(taps.separable ? taps.rows + taps.columns : taps.rows * taps.columns);
  if (device.kind == DeviceKind::gpu) return 0.3 + (taps.separable ? 0.0153 : 0.0051) * terms;
  const bool opencl = device.backend == Backend::opencl;
  if (taps.separable) return 0.45 + (opencl ? 0.052 : 0.036) * terms;
  return 0.25 + (opencl ? 0.027 : 0.0255) * terms;
}

double tile_floats(const ConvolveProblem& problem, const Tiling& tiling) {
  return static_cast<double>(tiling.rows * tiling.columns * tiling.channels * (tiling.fused ? 2 : 1)) *
         floats_in_sum(problem);
}

/// Of `floats` in tiles with rows of `columns`, on all multiprocessors.
double gpu_fft_cost(const DeviceInfo& device, double floats, std::int64_t columns) {
  constexpr double launches = 40'000;
  // Fewer take the FFT's general kernel.
  constexpr double least_specialized_floats = 2 << 20;
  const double each = (4.7 + 500 / static_cast<double>(columns)) *
                      (device.backend == Backend::opencl ? 1.4 : 1) *
                      (floats < least_specialized_floats ? 1.8 : 1);
  return launches + floats * each / device.units;
}

/// Of the whole problem, on all cores.
double fft_cost(const DeviceInfo& device, const ConvolveProblem& problem, const Tiling& tiling) {
  const std::int64_t tiles = tiling.count(problem);
  const double floats = tile_floats(problem, tiling);
  if (device.kind == DeviceKind::gpu)
    return gpu_fft_cost(device, static_cast<double>(tiles) * floats, tiling.columns);
  const double short_rows = 24 / static_cast<double>(tiling.columns * tiling.channels);
  if (!tiling.fused) {
    constexpr double launches = 100'000;
    const double long_lines = 0.1 * std::log2(floats);
    return launches +
           static_cast<double>(tiles) * floats * (6.5 + 2 * short_rows + long_lines) / device.units;
  }
  const double out_of_cache = 0.25 * std::log2(std::max(floats / (16 << 10), 1.0));
  const double picked_apart = tiling.channels < problem.image.shape()[3] ? 3.5 : 0;
  return static_cast<double>(divide_up(tiles, device.units)) * floats *
         (least_point_cost + short_rows + out_of_cache + picked_apart);
}

/// The sides worth trying: min_side times a power of two, or times three of one.
std::vector<std::int64_t> sides_for(std::int64_t filter, std::int64_t image) {
  const std::int64_t enough = std::min(filter + image - 1, std::max(2 * filter, max_tile_side));
  std::vector<std::int64_t> sides;
  for (std::uint64_t units = 1; sides.empty() || sides.back() < enough;
       units += std::max<std::uint64_t>(std::bit_floor(units) / 2, 1)) {
    const auto side = static_cast<std::int64_t>(units) * Tiling::min_side;
    if (side >= filter) sides.push_back(side);
  }
  return sides;
}

Tiling tiling_of(const DeviceInfo& device, const ConvolveProblem& problem, std::int64_t rows,
                 std::int64_t columns) {
  const std::int64_t channels = problem.image.shape()[3];
  const Tiling fused{rows, columns, true, channels <= max_fused_channels ? channels : 1};
  const bool fits = device.backend == Backend::cpu && std::max(rows, columns) <= max_fused_side &&
                    tile_floats(problem, fused) <= max_fused_floats;
  return fits ? fused : Tiling{rows, columns};
}

}  // namespace

std::optional<Tiling> choose_tiling(const DeviceInfo& device, const ConvolveProblem& problem) {
  if (problem.method == ConvolveMethod::direct) return {};
  const bool automatic = problem.method == ConvolveMethod::automatic;
  const Taps& taps = *problem.taps;
  const Shape& shape = problem.image.shape();
  double least = INFINITY;
  if (automatic) {
    const double to_beat = direct_sample_cost(device, taps) / least_gain;
    if (to_beat < least_point_cost) return {};
    least = to_beat * static_cast<double>(shape.size()) * floats_in_sum(problem) / device.units;
  }

  std::optional<Tiling> best;
  const std::vector<std::int64_t> widths = sides_for(taps.columns, shape[2]);
  for (const std::int64_t rows : sides_for(taps.rows, shape[1])) {
    for (const std::int64_t columns : widths) {
      if (automatic && rows * columns > max_automatic_points) break;
      const Tiling tiling = tiling_of(device, problem, rows, columns);
      const double cost = fft_cost(device, problem, tiling);
      if (cost >= least) continue;
      best = tiling;
      least = cost;
    }
  }
  return best;
}

}  // namespace troika::kernels
