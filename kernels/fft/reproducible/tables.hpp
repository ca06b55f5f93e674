// The tables of reproducible transforms. Each value is one of RoundedRoots, of an order that no cut of the
// stages into passes changes.
#pragma once

#include "kernels/fft/pass.hpp"
#include "kernels/fft/tables.hpp"

namespace troika::kernels::fft_reproducible {

/// A matrix of pass.length rows and pass.done columns. In the stage of the prime p that follows d points'
/// worth of the whole transform, element r * d + k is the twiddle of input r of butterfly k: root r * k of
/// p * d. The stages fill all rows but the first, and neighbouring butterflies have neighbouring elements.
[[nodiscard]] Buffer stage_twiddles(const Device& device, const FftPass& pass);

/// Root j^2 of 2 * length, for j below `length`.
[[nodiscard]] FftValues chirp_of(std::int64_t length);

}  // namespace troika::kernels::fft_reproducible
