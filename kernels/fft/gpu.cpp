#include "kernels/fft/gpu.hpp"

#include <bit>
#include <memory>
#include <mutex>

namespace troika::kernels {
namespace {

bool is_dense(const FftPass& pass, std::int64_t slabs, const FftPlace& place) {
  return place.point_stride == pass.lanes && (slabs == 1 || place.slab_stride == pass.columns * pass.length);
}

}  // namespace

std::optional<double> gpu_cost(const FftGpu& gpu, const DeviceInfo& device, const FftPass& pass) {
  if (!suits_stockham(pass) || !fits_stockham(gpu, device, pass)) return mixed_radix_cost(gpu, device, pass);
  // About a copy. The square makes the most even split of a length the cheapest.
  const int bits = std::countr_zero(static_cast<std::uint64_t>(pass.length));
  return 1 + bits * bits / 1024.0;
}

FftLauncher gpu_launcher(const FftGpu& gpu, const Device& device, const FftPass& pass) {
  if (!suits_stockham(pass) || !fits_stockham(gpu, device.info(), pass)) {
    return mixed_radix_launcher(gpu, device, pass);
  }
  // Strides come with the operands, and most plans never meet any.
  struct Strided {
    std::mutex mutex;
    FftLauncher launcher;
  };
  return [&gpu, pass, dense = stockham_launcher(gpu, device, pass), strided = std::make_shared<Strided>()](
             const Queue& queue, const FftOperands& operands) {
    if (is_dense(pass, operands.slabs, operands.input) && is_dense(pass, operands.slabs, operands.output)) {
      dense(queue, operands);
      return;
    }
    if (const std::lock_guard lock{strided->mutex}; !strided->launcher) {
      strided->launcher = mixed_radix_launcher(gpu, queue.device(), pass);
    }
    strided->launcher(queue, operands);
  };
}

}  // namespace troika::kernels
