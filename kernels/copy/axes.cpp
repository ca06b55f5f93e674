#include "kernels/copy/axes.hpp"

#include <algorithm>

namespace troika::kernels {

MergedAxes merge_axes(const Array& source, const Array& target) {
  MergedAxes merged{{}, source.offset(), target.offset()};
  std::vector<CopyAxis>& axes = merged.axes;
  for (int i = 0; i < target.rank(); ++i) {
    CopyAxis axis{target.shape()[i], source.strides()[i], target.strides()[i]};
    if (axis.extent == 1) continue;
    if (axis.target_stride < 0) {  // Walk both views from the other end.
      merged.source_offset += (axis.extent - 1) * axis.source_stride;
      merged.target_offset += (axis.extent - 1) * axis.target_stride;
      axis = {axis.extent, -axis.source_stride, -axis.target_stride};
    }
    axes.insert(std::ranges::upper_bound(axes, axis.target_stride, {}, &CopyAxis::target_stride), axis);
  }
  if (axes.empty()) axes.push_back({1, 1, 1});

  for (auto outer = axes.end() - 1; outer != axes.begin(); --outer) {
    CopyAxis& inner = outer[-1];
    if (outer->source_stride == inner.extent * inner.source_stride &&
        outer->target_stride == inner.extent * inner.target_stride) {
      inner.extent *= outer->extent;
      outer = axes.erase(outer);
    }
  }
  return merged;
}

}  // namespace troika::kernels
