#include "kernels/reduce/layout.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>

namespace troika::kernels {
namespace {

static_assert(reduce_max_across == max_rank - 1);

constexpr ReduceAxis unit_axis{1, {0, 0, 0}};
/// Joined lines that are shorter, such as the RGB of RGBA, are better read the other way.
constexpr std::int64_t min_joined_length = 16;

/// Makes `axis` rise in the input.
void turn_forward(ReduceAxis& axis, ReducePlace& first) {
  if (axis.step.input >= 0) return;
  first.input += (axis.extent - 1) * axis.step.input;
  first.other += (axis.extent - 1) * axis.step.other;
  first.result += (axis.extent - 1) * axis.step.result;
  axis.step = {-axis.step.input, -axis.step.other, -axis.step.result};
}

/// Sorts axes by the distance between neighbours, with broadcast ones last, and merges each that continues
/// the one before. Returns those that remain.
std::span<ReduceAxis> merged(std::span<ReduceAxis> axes) {
  const auto distance = [](const ReduceAxis& axis) {
    return axis.step.input == 0 ? INT64_MAX : std::abs(axis.step.input);
  };
  for (auto next = axes.begin(); next != axes.end(); ++next) {  // Stable, with no allocation.
    std::rotate(std::ranges::upper_bound(axes.begin(), next, distance(*next), {}, distance), next, next + 1);
  }
  const auto continues = [](const ReduceAxis& outer, const ReduceAxis& inner) {
    return outer.step.input == inner.extent * inner.step.input &&
           outer.step.other == inner.extent * inner.step.other &&
           outer.step.result == inner.extent * inner.step.result;
  };
  std::size_t count = 0;
  for (const ReduceAxis& axis : axes) {
    if (count > 0 && continues(axis, axes[count - 1])) {
      axes[count - 1].extent *= axis.extent;
    } else {
      axes[count++] = axis;
    }
  }
  return axes.first(count);
}

}  // namespace

ReduceLayout lay_out(const ReduceProblem& problem, std::optional<int> axis) {
  const Array& input = problem.input;
  const Array& output = problem.output;
  const bool indexed = problem.op == ReduceOp::argmin || problem.op == ReduceOp::argmax;
  ReduceLayout layout{};
  layout.first = {input.offset(), problem.other ? problem.other->offset() : 0, output.offset()};
  layout.along = unit_axis;

  std::array<ReduceAxis, max_rank> storage{};
  std::size_t count = 0;
  std::int64_t index_step = indexed ? 1 : 0;
  for (int i = input.rank() - 1; i >= 0; --i) {
    ReduceAxis next{input.shape()[i],
                    {input.strides()[i], problem.other ? problem.other->strides()[i] : 0, 0}};
    if (next.extent == 1) continue;
    const bool kept = axis && i != *axis;
    if (kept) {
      next.step.result = output.strides()[i > *axis && output.rank() < input.rank() ? i - 1 : i];
    } else {
      next.step.result = index_step;
      index_step *= next.extent;
    }
    if (kept || !(indexed || problem.pairwise)) turn_forward(next, layout.first);
    (i == axis ? layout.along : storage[count++]) = next;
  }

  std::span<ReduceAxis> across = merged({storage.data(), count});
  if (!axis && !across.empty()) {
    auto along = across.begin();
    if (along->extent < min_joined_length) along = std::ranges::max_element(across, {}, &ReduceAxis::extent);
    layout.along = *along;
    std::rotate(across.begin(), along, along + 1);
    across = across.subspan(1);
    layout.joined = !across.empty();
  }
  if (layout.along.extent == 1) layout.along.step = {1, problem.other ? 1 : 0, indexed ? 1 : 0};
  std::ranges::fill(layout.across, unit_axis);
  std::ranges::copy(across, layout.across);
  layout.across_rank = std::ssize(across);
  layout.lines = input.size() / layout.along.extent;
  return layout;
}

bool lines_interleave(const ReduceLayout& layout) {
  const std::int64_t across = std::abs(layout.across[0].step.input);
  const std::int64_t along = std::abs(layout.along.step.input);
  return across != 0 && (along == 0 || across < along);
}

ReduceLayout layout_of_parts(ReduceLayout layout, std::int64_t parts, std::int64_t line_step,
                             std::int64_t part_step) {
  layout.first = {0, 0, layout.first.result};
  layout.along = {parts, {part_step, 0, 0}};
  for (ReduceAxis& axis : std::span{layout.across}.first(layout.across_rank)) {
    axis.step = {line_step, 0, axis.step.result};
    line_step *= axis.extent;
  }
  return layout;
}

}  // namespace troika::kernels
