#include <fmt/core.h>

#include "embedded/fft/mixed_radix.cuh.hpp"
#include "embedded/fft/mixed_radix_c32.cu.hpp"
#include "embedded/fft/mixed_radix_c64.cu.hpp"
#include "embedded/fft/stockham.cu.hpp"
#include "kernels/fft/cuda_pair.hpp"
#include "kernels/fft/gpu.hpp"
#include "kernels/fft/layout.h"

namespace troika::kernels {
namespace {

FftBlockLimits limits(const DeviceInfo& device) {
  // The first two bound the lengths to those that stockham.cu compiles.
  return {.stockham_row_threads = 1024,
          .stockham_column_threads = 1024,
          .general_threads = FFT_GENERAL_THREADS,
          .specialized_threads = 1024,
          .tile_bytes = static_cast<std::int64_t>(device.max_shared_bytes)};
}

Kernel stockham_kernel(const Device& device, const StockhamBlock& block) {
  const std::string name = fmt::format("fft_{}_{}", block.by_columns ? "columns" : "rows", block.length);
  return cuda_kernel(device, embedded::fft_stockham_cu, name);
}

Kernel general_kernel(const Device& device, Type type) {
  return cuda_kernel(device,
                     type == Type::c32 ? embedded::fft_mixed_radix_c32_cu : embedded::fft_mixed_radix_c64_cu,
                     "fft_mixed_radix");
}

Kernel specialized_kernel(const Device& device, const std::vector<Define>& defines) {
  return nvrtc_kernel(device, embedded::fft_mixed_radix_cuh, "fft_mixed_radix", defines);
}

constexpr FftGpu gpu{limits, stockham_kernel, general_kernel, specialized_kernel};

}  // namespace

const FftVersion fft_cuda{
    .cost = [](const DeviceInfo& device, const FftPass& pass) { return gpu_cost(gpu, device, pass); },
    .prepare = [](const Device& device, const FftPass& pass) { return gpu_launcher(gpu, device, pass); },
    .prepare_pair = cuda_pair_launcher};

}  // namespace troika::kernels
