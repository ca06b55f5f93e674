#include "kernels/walk/plan.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <vector>

#include "kernels/common/arithmetic.hpp"
#include "kernels/common/powers.hpp"
#include "kernels/common/programs.hpp"

namespace troika::kernels {
namespace {

static_assert(walk_axes == max_rank && element_c64 == static_cast<int>(Type::c64));

using Axes = std::vector<WalkAxis>;
using Views = std::array<const Array*, walk_views>;

constexpr int gpu_block_threads = 256;
constexpr int warp_lanes = 32;
/// Where a view is transposed, a segment has few enough columns that their cache lines serve the next rows.
constexpr int gpu_transposing_lanes = 8;
constexpr int cpu_transposing_columns = 64;
constexpr std::int64_t cache_line_bytes = 64;
/// A CPU spends longer on finding a shorter row than on its elements.
constexpr std::int64_t cpu_short_row = 16;
constexpr std::int64_t cpu_task_segments = 128;

/// An axis along which a view does not move counts as its farthest.
std::int64_t distance(const WalkAxis& axis, int view) {
  return axis.strides[view] == 0 ? INT64_MAX : std::abs(axis.strides[view]);
}

/// At least one axis, in the order of the first view's memory, which is walked forwards.
Axes sorted_axes(const Views& views, Walk& walk) {
  const Shape& shape = views[0]->shape();
  Axes axes;
  for (int i = 0; i < shape.rank(); ++i) {
    if (shape[i] == 1) continue;
    WalkAxis axis{shape[i], {}};
    for (int v = 0; v < walk_views; ++v) {
      if (views[v] == nullptr) continue;
      axis.strides[v] = views[v]->strides()[i] * walk.views[v].bytes;
      if (views[0]->strides()[i] >= 0) continue;
      walk.views[v].first += (axis.extent - 1) * axis.strides[v];
      axis.strides[v] = -axis.strides[v];
    }
    axes.push_back(axis);
  }
  if (axes.empty()) axes.push_back({1, {walk.views[0].bytes}});
  std::ranges::sort(axes, {}, [](const WalkAxis& axis) { return distance(axis, 0); });
  return axes;
}

void merge(Axes& axes) {
  for (auto outer = axes.end() - 1; outer != axes.begin(); --outer) {
    WalkAxis& inner = outer[-1];
    const auto continues = [&](std::int64_t within, std::int64_t between) {
      return between == inner.extent * within;
    };
    if (!std::ranges::equal(inner.strides, outer->strides, continues)) continue;
    inner.extent *= outer->extent;
    outer = axes.erase(outer);
  }
}

/// If a view is denser along another axis than the first, makes that the second, and returns the view's step.
std::int64_t find_transposed(Axes& axes) {
  for (int v = 0; v < walk_views; ++v) {
    const auto densest =
        std::ranges::min_element(axes, {}, [&](const WalkAxis& axis) { return distance(axis, v); });
    if (densest == axes.begin() || axes[0].strides[v] == 0) continue;
    std::rotate(axes.begin() + 1, densest, densest + 1);
    return distance(axes[0], v);
  }
  return 0;
}

bool is_vector(const Walk& walk, const Views& views, int pack_values) {
  for (int v = 0; v < walk_views; ++v) {
    const WalkView& view = walk.views[v];
    if (view.step == 0) continue;
    auto starts = static_cast<std::int64_t>(views[v]->buffer().alignment()) | view.first;
    for (int axis = 0; axis < walk.rank; ++axis) starts |= walk.axes[axis].strides[v];
    if (view.step != view.bytes || starts % std::min(view.bytes * pack_values, 16) != 0) return false;
  }
  return true;
}

/// Cuts the first axis into segments. With `rows_first`, they are numbered down the second before along it.
void cut(Walk& walk, Axes axes, bool rows_first) {
  WalkAxis along{divide_up(axes[0].extent, walk.segment_length), {}};
  walk.columns = axes[0].extent;
  for (int v = 0; v < walk_views; ++v) {
    walk.views[v].step = axes[0].strides[v];
    along.strides[v] = axes[0].strides[v] * walk.segment_length;
  }
  axes.erase(axes.begin());
  walk.column_axis = along.extent == 1 && !axes.empty() ? -1 : rows_first ? 1 : 0;
  if (walk.column_axis >= 0) axes.insert(axes.begin() + walk.column_axis, along);
  std::ranges::copy(axes, walk.axes);
  walk.rank = static_cast<std::int32_t>(axes.size());
  walk.segments = 1;
  for (const WalkAxis& axis : axes) walk.segments *= axis.extent;
}

}  // namespace

Walk plan_walk(const Views& views, const DeviceInfo& device, Type arithmetic) {
  const int pack_values = static_cast<int>(16 / size_of(arithmetic));
  const int piece_values = piece_packs * pack_values;
  Walk walk{};
  for (int v = 0; v < walk_views; ++v) {
    WalkView& view = walk.views[v];
    view.type = views[v] != nullptr ? static_cast<std::int32_t>(views[v]->type()) : element_absent;
    if (views[v] == nullptr) continue;
    view.bytes = static_cast<std::int32_t>(size_of(views[v]->type()));
    view.first = views[v]->offset() * view.bytes;
  }
  Axes axes = sorted_axes(views, walk);
  merge(axes);

  const bool is_gpu = device.kind == DeviceKind::gpu;
  if (!is_gpu && axes.size() > 1 && axes[0].extent < std::min(cpu_short_row, axes[1].extent))
    std::swap(axes[0], axes[1]);
  const std::int64_t transposed_step = find_transposed(axes);
  const bool wastes_lines = transposed_step >= cache_line_bytes;
  if (is_gpu) {
    const int longest = (wastes_lines ? gpu_transposing_lanes : warp_lanes) * piece_values;
    walk.segment_length = static_cast<std::int32_t>(
        std::clamp<std::int64_t>(power_of_two_from(axes[0].extent), piece_values, longest));
    walk.lane_bits = std::countr_zero(static_cast<unsigned>(walk.segment_length / piece_values));
  } else {
    walk.segment_length = wastes_lines ? cpu_transposing_columns : run_values;
    walk.streams = views[0]->size_bytes() > device.cache_bytes / 2;
  }
  cut(walk, axes, transposed_step != 0);
  walk.is_vector = is_gpu && is_vector(walk, views, pack_values);
  return walk;
}

Launch launch_for(const Walk& walk, const Kernel& kernel) {
  if (kernel.device().info().kind == DeviceKind::cpu)
    return {.grid = {divide_up(walk.segments, cpu_task_segments)}};
  const int threads = std::min(gpu_block_threads, kernel.info().max_block_threads);
  return {.grid = {divide_up(walk.segments << walk.lane_bits, threads)}, .block = {threads}};
}

Kernel opencl_walker(const Device& device, const DeviceCode& code, std::string_view name, Type arithmetic) {
  return opencl_kernel(device, code, name,
                       {{"PART_BYTES", static_cast<std::int64_t>(size_of(real_type(arithmetic)))},
                        {"IS_WHOLE", is_integer(arithmetic)},
                        {"PARTS", is_complex(arithmetic) ? 2 : 1}});
}

}  // namespace troika::kernels
