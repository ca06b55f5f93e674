// How the mixed-radix kernel lays a pass out on a block, and what that costs.
#pragma once

#include <cstdint>
#include <optional>

#include "kernels/fft/gpu.hpp"
#include "kernels/fft/layout.h"

namespace troika::kernels {

/// `pass` without Bluestein's padding, if the specialized form has a butterfly for each prime factor.
[[nodiscard]] FftPass specialized_pass(FftPass pass);

/// As FftVersion::cost, for the specialized form. Whatever fits that fits the general form too.
[[nodiscard]] std::optional<double> tile_cost(const FftBlockLimits& limits, const FftPass& pass);

/// All but where the tables lie. `fixed_threads` makes the general form's block as large as its limit.
[[nodiscard]] FftTile general_tile(const FftBlockLimits& limits, const FftPass& pass, bool fixed_threads);
[[nodiscard]] FftTile specialized_tile(const FftBlockLimits& limits, const FftPass& pass);

/// Of shared memory.
[[nodiscard]] std::int64_t tile_bytes(Type type, const FftTile& tile);
/// How many blocks of the specialized form a multiprocessor should have room for.
[[nodiscard]] std::int64_t resident_blocks(const FftBlockLimits& limits, const FftPass& pass,
                                           const FftTile& tile);

}  // namespace troika::kernels
