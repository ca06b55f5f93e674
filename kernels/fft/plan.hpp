// A whole transform or spectral filter: one step for each axis.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "kernels/fft/axis.hpp"
#include "kernels/fft/problem.hpp"

namespace troika::detail {

/// The first step reads the input and the last writes the output. Between steps the spectrum rests in the
/// output, or in scratch memory if the output is real. Such an output is workspace until the last step, and
/// the spectrum may be for that one. It holds no Device, so a device can keep it.
struct FftPlanState {
  struct Step {
    int axis;
    kernels::AxisTransform transform;
    bool takes_response;
  };

  FftPlanState(const kernels::Checks& check, const Device& device, const kernels::FftProblem& problem);

  static const FftPlanState& of(const FftPlan& plan) { return *plan.state_; }

  /// Whether the spectrum rests in scratch memory.
  [[nodiscard]] bool needs_spectrum() const noexcept { return steps.size() > 1 && !is_complex(output_type); }
  /// The complex values of scratch memory that the steps share, for contiguous arrays that are the same or
  /// apart.
  [[nodiscard]] std::int64_t shared_workspace() const noexcept;

  Type input_type;
  Shape input_shape;
  Type output_type;
  Shape output_shape;
  Shape spectrum_shape;
  std::vector<Step> steps;  ///< None if there is nothing to do but copy.
};

}  // namespace troika::detail

namespace troika::kernels {

/// The plan that the device kept from a recent call, or a new one that it now keeps.
[[nodiscard]] std::shared_ptr<const detail::FftPlanState> cached_plan(const Checks& check,
                                                                      const Device& device,
                                                                      const FftProblem& problem);

/// Queues a plan, for any views of its types and shapes. A filter's `response` has the spectrum's.
void run_plan(const Queue& queue, const detail::FftPlanState& plan, const Array& input, const Array& output,
              const std::optional<Array>& response = {});

}  // namespace troika::kernels
