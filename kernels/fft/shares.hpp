// The host's side of shares.h.
#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/fft/shares.h"
#include "troika/queue.hpp"

namespace troika::kernels {

[[nodiscard]] inline Launch launch_for_shares(const Queue& queue, const Kernel& kernel, std::int64_t shares) {
  constexpr std::int64_t max_blocks = 1 << 22;
  const bool gpu = queue.device().info().kind == DeviceKind::gpu;
  return {.grid = {std::min(shares, max_blocks)},
          .block = {gpu ? std::min<int>(share_threads, kernel.info().max_block_threads) : 1}};
}

}  // namespace troika::kernels
