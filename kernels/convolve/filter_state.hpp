#pragma once

#include <cstdint>
#include <vector>

#include "troika/filter.hpp"

namespace troika::detail {

struct FilterState {
  std::vector<double> weights;
  Shape shape;
  std::uint64_t serial;  ///< Never reused, so devices can keep the filter's taps under it.

  static const FilterState& of(const Filter& filter) { return *filter.state_; }
};

}  // namespace troika::detail
