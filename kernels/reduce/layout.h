// Where a reduction's values and results lie, alike for C++, CUDA and OpenCL C.
//
// Any view is a set of lines of equal length, which run along one reduced axis. Either each line gives a
// result, or all of them together give one. Axes are merged wherever they can be, so a view without gaps that
// is reduced whole is a single line.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/portable.h"
#endif

enum { reduce_max_across = 7 };

// Offsets, or steps between them, in elements.
struct ReducePlace {
  int64_t input;
  int64_t other;  // In a dot product's second operand.
  int64_t
      result;  // Of a kept axis, in the output. Of a reduced axis, in the index that argmin and argmax give.
};

struct ReduceAxis {
  int64_t extent;  // At least 1.
  struct ReducePlace step;
};

struct ReduceLayout {
  struct ReducePlace first;  // Of the first line's first value, and of its result in the output.
  // Its step in the input is negative only where indices must rise along a line: for argmin, argmax and
  // pairwise sums.
  struct ReduceAxis along;
  // The other axes, nearest neighbours first. Those from across_rank on have extent 1 and steps of 0.
  struct ReduceAxis across[reduce_max_across];
  int64_t across_rank;
  int64_t lines;  // The product of their extents.
  // Whether there are several lines that give one result. A line's `result` is then the index of its first
  // value.
  int64_t joined;
};

// How far a line lies from layout->first. Lines are numbered with across[0] varying fastest.
PORTABLE_FUNCTION struct ReducePlace place_of_line(const struct ReduceLayout* layout, int64_t line) {
  struct ReducePlace place = {0, 0, 0};
#if defined(__CUDACC__)
#pragma unroll 1
#elif defined(__OPENCL_VERSION__)
#pragma unroll  // Indexed by a variable, a kernel's argument may be copied to each work-item's memory.
#endif
  for (int axis = 0; axis < reduce_max_across; ++axis) {
    if (axis == layout->across_rank) break;
    const struct ReduceAxis across = layout->across[axis];
    const int64_t beyond = line < across.extent ? 0 : line / across.extent;
    const int64_t index = line - beyond * across.extent;
    place.input += index * across.step.input;
    place.other += index * across.step.other;
    place.result += index * across.step.result;
    line = beyond;
  }
  return place;
}
