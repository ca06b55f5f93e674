// A walk through up to four views of one shape, for the kernels that take elements one by one: elementwise,
// histogram and take.
//
// One axis is the columns, and is cut into segments. Segments are numbered through the other axes. On a GPU a
// few threads share a segment, each with a piece of it in registers; on a CPU it is a run in the cache. Types
// are arguments, and are tested once a piece or a run, so one kernel serves them all.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/portable.h"
#endif

// How a view's elements are stored. The first ones have the numbers of troika::Type.
enum {
  element_u8,
  element_i8,
  element_u16,
  element_i16,
  element_u32,
  element_i32,
  element_u64,
  element_i64,
  element_f16,
  element_bf16,
  element_f32,
  element_f64,
  element_c32,
  element_c64,
  // Truths of so many bits. One is read as 1 if it has any of the view's `bits`, and 1 is written as those.
  element_flag8,
  element_flag16,
  element_flag32,
  element_flag64,
  element_constant,  // The view's `bits`, in the type of the arithmetic.
  element_absent,
};

enum {
  walk_views = 4,
  walk_axes = 8,
  piece_packs = 2,   // On a GPU.
  run_values = 256,  // The longest segment on a CPU.
};

// Distances count bytes.
struct WalkView {
  int64_t first;
  int64_t step;  // From a column to the next.
  uint64_t bits[2];
  int32_t type;
  int32_t bytes;  // Of an element.
};

struct WalkAxis {
  int64_t extent;
  int64_t strides[walk_views];
};

struct Walk {
  struct WalkView views[walk_views];
  struct WalkAxis axes[walk_axes];  // Of the segments, innermost first.
  int64_t columns;
  int64_t segments;
  int32_t rank;
  int32_t column_axis;  // The axis that counts a row's segments, or -1 if there is only one.
  int32_t segment_length;
  int32_t lane_bits;  // On a GPU, a segment has 2^lane_bits pieces.
  int32_t is_vector;  // Whether a pack of adjacent columns is aligned in every view that steps.
  int32_t streams;    // On a CPU, whether the output is too large to stay in the cache.
};
