#pragma once

#include <string>

#include "kernels/matmul/problem.hpp"

namespace troika::kernels {

/// The variant that tuning found fastest on this device for problems like this one. Empty if there is none,
/// or if the device's version does not list it.
[[nodiscard]] std::string tuned_variant(const Device& device, const MatmulProblem& problem);

}  // namespace troika::kernels
