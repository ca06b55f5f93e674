#include "kernels/fft/cuda_pair.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <complex>

#include "embedded/fft/stockham_pair.cu.hpp"
#include "kernels/common/arithmetic.hpp"
#include "kernels/fft/gpu.hpp"
#include "kernels/fft/job.h"
#include "kernels/fft/tables.hpp"

namespace troika::kernels {
namespace {

constexpr std::int64_t point_bytes = sizeof(std::complex<float>);
/// Of Queue::counters, one gives out the tickets and each slab has one.
constexpr std::int64_t most_slabs = 1023;

bool has_kernel(const FftPass& first, const FftPass& second) {
  return suits_stockham(first) && suits_stockham(second) && first.lanes == 1 && first.length >= 256 &&
         first.length <= 1024 && (second.length == first.length || 2 * second.length == first.length);
}

/// A slab, and the points that the first pass has in flight, so that the second seldom waits.
std::int64_t lead_points(const DeviceInfo& device, std::int64_t slab_points) {
  constexpr std::int64_t each_multiprocessor = 7168;  // It holds 16384, of both passes.
  return slab_points + std::int64_t{device.units} * each_multiprocessor;
}

/// Whether the cache holds the lead's input and results, and would not hold those of a whole pass.
bool saves_traffic(const DeviceInfo& device, std::int64_t slabs, std::int64_t slab_points) {
  const std::int64_t cached_points = static_cast<std::int64_t>(device.cache_bytes) / (2 * point_bytes);
  return lead_points(device, slab_points) <= cached_points && slabs * slab_points > cached_points;
}

}  // namespace

FftPairLauncher cuda_pair_launcher(const Device& device, const FftPass& first, const FftPass& second) {
  const std::int64_t points = first.length * second.length;
  if (!has_kernel(first, second) || !saves_traffic(device.info(), first.slabs, points)) return {};
  const std::int64_t tile = FFT_PAIR_TILE(first.length);
  const StockhamBlock first_block{first.length, true, tile / first.length};
  const StockhamBlock second_block{second.length, true, tile / second.length};
  const Launch shape{.block = {first_block.threads()},
                     .shared_bytes = std::max(first_block.shared_bytes(), second_block.shared_bytes())};
  const Kernel kernel = cuda_kernel(device, embedded::fft_stockham_pair_cu,
                                    fmt::format("fft_pair_{}_{}", first.length, second.length));
  if (shape.shared_bytes + kernel.info().static_shared_bytes > device.info().max_shared_bytes) return {};
  const Buffer first_twiddles = stockham_twiddles(device, first.length);
  const Buffer second_twiddles = stockham_twiddles(device, second.length);
  const SplitRoots roots = split_roots(device, Type::c32, points);
  const std::int64_t lead = lead_points(device.info(), points) / tile;

  return [=](const Queue& queue, const FftOperands& ends, const FftPlace& middle) {
    if (ends.input.point_stride != 1 || middle.point_stride != 1 || ends.output.point_stride != 1) {
      return false;
    }
    const std::int64_t group = divide_up(ends.slabs, divide_up(ends.slabs, most_slabs));
    for (std::int64_t slab = 0; slab < ends.slabs; slab += group) {
      const std::int64_t tiles = std::min(group, ends.slabs - slab) * points / tile;
      const auto slabs_of = [&](const FftPlace& place) {
        return FftSlabs{place.offset + slab * place.slab_stride, place.slab_stride};
      };
      const FftPairJob job{.input = slabs_of(ends.input),
                           .middle = slabs_of(middle),
                           .output = slabs_of(ends.output),
                           .lead = static_cast<std::uint32_t>(std::min(lead, tiles)),
                           .low_bits = roots.low_bits,
                           .imaginary_sign = first.input.conjugate ? -1.0F : 1.0F,
                           .scale = static_cast<float>(second.scale)};
      Launch launch = shape;
      launch.grid = {2 * tiles};
      queue.launch(kernel, launch, job, ends.input.buffer, middle.buffer, ends.output.buffer, first_twiddles,
                   second_twiddles, roots.table, queue.counters());
    }
    return true;
  };
}

}  // namespace troika::kernels
