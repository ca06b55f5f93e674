// The order of arithmetic that a reproducible convolution promises.
#pragma once

#include <span>
#include <vector>

#include "troika/convolve.hpp"

namespace troika::reference {

/// A filter as its maker gave it: row-major `weights`, or else a `column` and a `row`.
struct GivenFilter {
  Shape shape{};
  std::vector<double> weights{};
  std::vector<double> column{};
  std::vector<double> row{};
};

/// The sums for a dense row-major image of any shape that convolve takes. Real is float or double.
template <typename Real>
[[nodiscard]] std::vector<Real> convolve_in_order(std::span<const Real> image, const Shape& shape,
                                                  const GivenFilter& filter, const ConvolveOptions& options);

}  // namespace troika::reference
