#pragma once

#include "kernels/sort/cpu_loops.hpp"

namespace troika::kernels::sorting {

/// Items on their way to `home`. They are `now` in the input, which is never written, at home or in the
/// spare.
struct Range {
  Items now;
  Items home;
  Items spare;
  std::size_t count = 0;
};

/// Leaves the range sorted at its home. It nests TBB loops.
void sort_range(const Loops& loops, const Range& range);

}  // namespace troika::kernels::sorting
