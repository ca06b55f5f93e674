// The planner's choices for one axis: into which factors its length splits, and which passes those make.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "kernels/fft/pass.hpp"

namespace troika::kernels {

/// Transforms along the middle axis of data that is seen as (slabs, length, lanes). It is said as one pass
/// that would do it all, were the chip large enough: `columns` and both runs equal `lanes`.
using FftTask = FftPass;

/// The passes that do a task.
struct FftRoute {
  enum class Order {
    /// Every pass leaves whole complex transforms, which may rest in the output. The last can work in place.
    stockham,
    /// The first pass writes scratch memory, the last reads it, and those between work in place there.
    chain,
  };

  std::vector<FftPass> passes;
  Order order = Order::stockham;
  /// The points of one transform between passes. More than the task's length for Bluestein's convolution,
  /// whose chirp and response the passes then need.
  std::int64_t points = 0;
  double cost = 0;  ///< For one slab.
};

/// The cheapest route that was found. There is none if a tangled task needs more than one pass, if a filtered
/// one has a prime factor that does not fit on chip, or if a chain would need more than three factors.
[[nodiscard]] std::optional<FftRoute> find_route(const DeviceInfo& device, const FftVersion& version,
                                                 const FftTask& task);

}  // namespace troika::kernels
