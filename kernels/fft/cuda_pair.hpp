// The host's side of stockham_pair.cu.
#pragma once

#include "kernels/fft/pass.hpp"

namespace troika::kernels {

/// As FftVersion::prepare_pair.
[[nodiscard]] FftPairLauncher cuda_pair_launcher(const Device& device, const FftPass& first,
                                                 const FftPass& second);

}  // namespace troika::kernels
