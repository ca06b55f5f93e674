// What the CUDA and the OpenCL version share on the host. A pass goes to one of two kernels: Stockham's for
// dense c32 powers of two, and the mixed-radix one for everything else.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "kernels/common/programs.hpp"
#include "kernels/fft/pass.hpp"

namespace troika::kernels {

/// The work of one block of Stockham's kernel.
struct StockhamBlock {
  std::int64_t length;
  bool by_columns;
  std::int64_t count;  ///< Of transforms.

  [[nodiscard]] std::int64_t threads() const;
  [[nodiscard]] std::size_t shared_bytes() const;
};

/// The most that a backend's kernels take in a block.
struct FftBlockLimits {
  std::int64_t stockham_row_threads;
  std::int64_t stockham_column_threads;
  std::int64_t general_threads;
  std::int64_t specialized_threads;
  std::int64_t tile_bytes;  ///< The mixed-radix kernel's shared memory.
};

/// What the two backends do differently.
struct FftGpu {
  FftBlockLimits (*limits)(const DeviceInfo& device);
  Kernel (*stockham_kernel)(const Device& device, const StockhamBlock& block);
  /// The mixed-radix kernel's two forms. The second throws `unavailable` where there is no compiler.
  Kernel (*general_kernel)(const Device& device, Type type);
  Kernel (*specialized_kernel)(const Device& device, const std::vector<Define>& defines);
};

[[nodiscard]] std::optional<double> gpu_cost(const FftGpu& gpu, const DeviceInfo& device,
                                             const FftPass& pass);
[[nodiscard]] FftLauncher gpu_launcher(const FftGpu& gpu, const Device& device, const FftPass& pass);

/// Whether `pass` is of the kind that Stockham's kernel does, and whether its length then fits a block.
[[nodiscard]] bool suits_stockham(const FftPass& pass);
[[nodiscard]] bool fits_stockham(const FftGpu& gpu, const DeviceInfo& device, const FftPass& pass);
/// Entry r * done + k is the twiddle of input r of butterfly k, in the stage that follows `done` points'
/// worth. Stages fill the table without gaps, and neighbouring threads read neighbouring entries.
[[nodiscard]] Buffer stockham_twiddles(const Device& device, std::int64_t length);
/// For dense operands only.
[[nodiscard]] FftLauncher stockham_launcher(const FftGpu& gpu, const Device& device, const FftPass& pass);

[[nodiscard]] std::optional<double> mixed_radix_cost(const FftGpu& gpu, const DeviceInfo& device,
                                                     const FftPass& pass);
[[nodiscard]] FftLauncher mixed_radix_launcher(const FftGpu& gpu, const Device& device, const FftPass& pass);

}  // namespace troika::kernels
