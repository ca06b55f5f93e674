// What the CUDA and the OpenCL version share on the host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "kernels/fft/problem.hpp"

namespace troika::kernels {

/// The most threads that a backend's kernels take in a block, along rows and along columns.
struct FftBlockLimits {
  std::int64_t row_threads;
  std::int64_t column_threads;
};

/// The work of one block in a pass.
struct FftBlock {
  std::int64_t length;
  bool by_columns;
  std::int64_t count;  ///< Of transforms.

  [[nodiscard]] std::int64_t threads() const;
  [[nodiscard]] std::size_t shared_bytes() const;
};

/// Plans the passes, and launches for each the kernel that `kernel_for` returns.
void launch_passes(const Queue& queue, const FftProblem& problem, FftBlockLimits limits,
                   const std::function<Kernel(const FftBlock&)>& kernel_for);

}  // namespace troika::kernels
