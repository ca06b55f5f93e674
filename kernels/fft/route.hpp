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

/// The workspace that a task should stay within, in complex values. One transform may need more.
struct FftRoom {
  std::int64_t plain = 0;
  std::int64_t padded = 0;  ///< For Bluestein's convolution through memory.
  bool in_place = true;     ///< Whether the task may be run so.
};

/// The points that Bluestein's convolution leads from and to. A half spectrum has only half as many, and so
/// needs less padding.
struct FftConvolution {
  std::int64_t inputs;
  std::int64_t outputs;
};
[[nodiscard]] inline FftConvolution convolution_of(const FftTask& task) {
  return {task.input.form == FftForm::hermitian ? task.length / 2 + 1 : task.length, task.output.count};
}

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
  /// 2 for a chain whose passes cannot work in place, and go from one scratch array to another and back.
  int scratch_arrays = 1;
};

/// The cheapest route that was found. There is none if a tangled task needs more than one pass, if a filtered
/// one has a prime factor that does not fit on chip, or if a chain would need more than three factors.
/// Its passes take as many slabs at a time as `room` holds, and at least one.
[[nodiscard]] std::optional<FftRoute> find_route(const DeviceInfo& device, const FftVersion& version,
                                                 const FftTask& task, const FftRoom& room);

}  // namespace troika::kernels
