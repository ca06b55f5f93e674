#pragma once

#include "kernels/common/checks.hpp"
#include "kernels/convolve/problem.hpp"

namespace troika::kernels {

/// The taps that `device` keeps for `filter`, for sums of `type`: f32 or f64.
[[nodiscard]] std::shared_ptr<const Taps> taps_of(const Checks& check, const Device& device,
                                                  const Filter& filter, Type type, bool correlate);

}  // namespace troika::kernels
