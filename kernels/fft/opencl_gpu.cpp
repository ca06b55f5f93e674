#include <algorithm>

#include "embedded/fft/mixed_radix_gpu.cl.hpp"
#include "embedded/fft/stockham_gpu.cl.hpp"
#include "kernels/fft/gpu.hpp"

namespace troika::kernels {
namespace {

FftBlockLimits limits(const DeviceInfo& device) {
  // This bounds a transform to the three stages that stockham_gpu.cl has.
  const int threads = std::min(device.max_block_threads, 256);
  // Drivers keep a little local memory for themselves. A CPU reports far more than any GPU has, and gets a
  // GPU's.
  const auto local_bytes =
      static_cast<std::int64_t>(std::min<std::size_t>(device.max_shared_bytes, 64 << 10));
  return {threads, threads, threads, threads, local_bytes - 256};
}

Kernel stockham_kernel(const Device& device, const StockhamBlock& block) {
  return opencl_kernel(device, embedded::fft_stockham_gpu_cl, "fft_pass",
                       {{"LENGTH", block.length}, {"COUNT", block.count}, {"BY_COLUMNS", block.by_columns}});
}

Kernel specialized_kernel(const Device& device, const std::vector<Define>& defines) {
  return opencl_kernel(device, embedded::fft_mixed_radix_gpu_cl, "fft_mixed_radix", defines);
}

Kernel general_kernel(const Device& device, Type type) {
  return specialized_kernel(device,
                            {{"F64", type == Type::c64}, {"THREADS", limits(device.info()).general_threads}});
}

constexpr FftGpu gpu{limits, stockham_kernel, general_kernel, specialized_kernel};

}  // namespace

const FftVersion fft_opencl_gpu{
    .cost = [](const DeviceInfo& device, const FftPass& pass) { return gpu_cost(gpu, device, pass); },
    .prepare = [](const Device& device, const FftPass& pass) { return gpu_launcher(gpu, device, pass); }};

}  // namespace troika::kernels
