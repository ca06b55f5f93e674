// Runs a plan on any views: where they are if its passes can address them, else through copies.
#include <algorithm>
#include <cstdlib>
#include <optional>
#include <span>

#include "kernels/common/staging.hpp"
#include "kernels/fft/plan.hpp"
#include "troika/copy.hpp"

namespace troika::kernels {
namespace {

using Step = detail::FftPlanState::Step;

/// Axes `first` to last - 1 of a view, as one.
struct Run {
  std::int64_t extent = 1;
  std::int64_t stride = 1;
};

std::optional<Run> run_of(const Array& array, int first, int last) {
  Run run;
  for (int axis = last - 1; axis >= first; --axis) {
    const std::int64_t extent = array.shape().begin()[axis];
    const std::int64_t stride = array.strides().begin()[axis];
    if (extent == 1) continue;
    if (run.extent == 1) run.stride = stride;
    if (stride != run.extent * run.stride) return std::nullopt;
    run.extent *= extent;
  }
  return run;
}

/// An FftPlace's strides. A short transform would notice the cost of sharing its buffer for every question.
struct Spacing {
  std::int64_t slab, point, lane;
};

/// The view as (slabs, points, lanes) around `axis`, if it has one stride for each. Where an extent is 1, the
/// stride is that of dense data.
std::optional<Spacing> spacing_of(const Array& array, int axis) {
  const std::optional<Run> slabs = run_of(array, 0, axis);
  const std::optional<Run> lanes = run_of(array, axis + 1, array.rank());
  if (!slabs || !lanes) return std::nullopt;
  const std::int64_t points = array.shape().begin()[axis];
  return Spacing{.slab = slabs->extent == 1 ? points * lanes->extent : slabs->stride,
                 .point = points == 1 ? lanes->extent : array.strides().begin()[axis],
                 .lane = lanes->stride};
}

/// For a view that has such strides.
FftPlace place_of(const Array& array, int axis) {
  const Spacing spacing = spacing_of(array, axis).value();
  return {array.buffer(), array.offset(), spacing.slab, spacing.point, spacing.lane};
}

bool is_last_long_axis(const Array& array, int axis) {
  return std::all_of(array.shape().begin() + axis + 1, array.shape().end(),
                     [](std::int64_t extent) { return extent == 1; });
}

/// Whether a step can read or write the view where it is. Its lanes are neighbours, or else its points are.
bool suits(const Array& array, const Step& step) {
  const std::optional<Spacing> spacing = spacing_of(array, step.axis);
  if (!spacing || spacing->lane != 1) return false;
  if (is_last_long_axis(array, step.axis) && spacing->point != 1) return false;
  if (is_complex(array.type()) || !step.transform.takes_pairs()) return true;
  return spacing->slab % 2 == 0 &&
         starts_aligned(array, static_cast<std::int64_t>(2 * size_of(array.type())));
}

/// Whether each transform of a step writes only over what it reads itself: the very same elements, or a real
/// row and its half spectrum that start together and end before the next.
bool is_in_place(const Array& input, const Array& output, int axis) {
  if (input.buffer() != output.buffer()) return false;
  const FftPlace from = place_of(input, axis);
  const FftPlace to = place_of(output, axis);
  if (input.type() == output.type()) {
    return from.offset == to.offset && from.slab_stride == to.slab_stride &&
           from.point_stride == to.point_stride;
  }
  const bool from_real = !is_complex(input.type());
  const FftPlace& signal = from_real ? from : to;
  const FftPlace& spectrum = from_real ? to : from;
  const Array& halved = from_real ? output : input;
  const std::int64_t bins = halved.shape()[axis];
  const bool rows_match = halved.size() == bins || (signal.slab_stride == 2 * spectrum.slab_stride &&
                                                    std::abs(spectrum.slab_stride) >= bins);
  return is_last_long_axis(input, axis) && signal.offset == 2 * spectrum.offset && rows_match;
}

/// The memory of an array as complex values, if it is dense and aligned for them.
std::optional<Array> as_workspace(const Array& array) {
  const Type type = complex_type(array.type());
  const auto bytes = static_cast<std::int64_t>(size_of(type));
  if (!array.is_contiguous() || !starts_aligned(array, bytes)) return std::nullopt;
  const std::int64_t parts = is_complex(array.type()) ? 1 : 2;
  return Array{array.buffer(), type, {array.size() / parts}, {1}, array.offset() / parts};
}

/// What a step between `source` and a spectrum in scratch memory, or from that to `target`, may write over.
std::optional<Array> idle_memory(const Step& step, bool is_last, const Array& source, const Array& target) {
  if (is_last) return step.transform.may_work_in_input() ? as_workspace(source) : std::nullopt;
  return may_overlap(source, target) ? std::nullopt : as_workspace(target);
}

}  // namespace

void run_plan(const Queue& queue, const detail::FftPlanState& plan, const Array& input, const Array& output,
              const std::optional<Array>& response) {
  if (output.size() == 0) return;
  if (plan.steps.empty()) return copy(queue, input, output);

  const std::span<const Step> steps = plan.steps;
  const bool output_suits = std::ranges::all_of(plan.needs_spectrum() ? steps.last(1) : steps,
                                                [&](const Step& step) { return suits(output, step); });
  std::optional<Array> own_target;
  std::optional<Array> own_spectrum;
  std::optional<Array> own_source;
  const Array& target =
      output_suits ? output : own_target.emplace(queue.scratch(output.type(), output.shape()));
  const Type spectrum_type = complex_type(output.type());
  const Array& spectrum = plan.needs_spectrum()
                              ? own_spectrum.emplace(queue.scratch(spectrum_type, plan.spectrum_shape))
                              : target;

  const Array* source = &input;
  const Step& first = steps.front();
  const bool input_suits = suits(input, first);
  bool in_place = input_suits && is_in_place(input, spectrum, first.axis);
  if (!in_place && (!input_suits || may_overlap(input, spectrum))) {
    in_place = input.type() == spectrum.type();
    source = in_place ? &spectrum : &own_source.emplace(queue.scratch(input.type(), input.shape()));
    copy(queue, input, *source);
  }

  std::optional<Array> scratch;
  for (const Step& step : steps) {
    std::optional<FftPlace> gains;
    if (step.takes_response && response) {
      gains =
          place_of(spacing_of(*response, step.axis) ? *response : packed_copy(queue, *response), step.axis);
    }
    const bool is_last = &step == &steps.back();
    const Array& result = is_last ? target : spectrum;
    if (&step != &first) in_place = result.buffer() == source->buffer();

    const std::int64_t needed = step.transform.workspace_size(in_place);
    const auto suffices = [&](const std::optional<Array>& memory) {
      return memory && memory->size() >= needed;
    };
    std::optional<Array> workspace;
    if (needed > 0 && plan.needs_spectrum()) workspace = idle_memory(step, is_last, *source, target);
    if (needed > 0 && !suffices(workspace)) {
      if (!suffices(scratch))
        scratch = queue.scratch(spectrum_type, {std::max(needed, plan.shared_workspace())});
      workspace = scratch;
    }
    step.transform(queue, place_of(*source, step.axis), place_of(result, step.axis), in_place,
                   workspace ? *workspace : result, gains);
    source = &result;
    own_source.reset();
  }
  if (!output_suits) copy(queue, target, output);
}

}  // namespace troika::kernels
