// The built-in kernels on data that a user gives. It may hold anything, so each bound is the worst case, and
// not that of random values.
#pragma once

#include <vector>

#include "bench/compare/case.hpp"

namespace troika::compare {

// Each of these leaves the two names to its caller, and refuses what the operation would.

[[nodiscard]] Case given_matmul(const HostInput& a, const HostInput& b);
/// Of two inputs, the dot product.
[[nodiscard]] Case given_reduce(const std::vector<HostInput>& inputs, const ReduceOptions& options);
/// Forward, of complex values. The axes are not negative.
[[nodiscard]] Case given_fft(const HostInput& signal, const std::vector<int>& axes);
/// With the default border. The output has the image's type.
[[nodiscard]] Case given_convolve(const HostInput& image, const Filter& filter);
[[nodiscard]] Case given_scan(const HostInput& input, std::optional<int> axis);
/// Ascending.
[[nodiscard]] Case given_sort(const HostInput& keys, int axis);

}  // namespace troika::compare
