#pragma once

#include "bench/peer.hpp"

namespace troika::bench {

/// Replays the steps of examples/phase_correlation.cpp on two 1920 x 1080 frames that are on the device.
[[nodiscard]] Call prepare_phase_correlation(const Queue& queue);

}  // namespace troika::bench
