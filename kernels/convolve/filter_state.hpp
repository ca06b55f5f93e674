#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

#include "kernels/convolve/factors.hpp"
#include "troika/filter.hpp"

namespace troika::detail {

struct FilterState {
  Shape shape;
  std::optional<kernels::Factors> factors;
  std::uint64_t serial = 0;  ///< Never reused, so devices can keep the filter's taps under it.

  /// Empty until Filter::weights is called, if the filter was made from its factors.
  mutable std::vector<double> weights;
  mutable std::once_flag multiplied_out;

  static const FilterState& of(const Filter& filter) { return *filter.state_; }
};

}  // namespace troika::detail
