// The GPU kernels' arguments and geometry, alike for the host, CUDA and OpenCL.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/portable.h"
#endif

enum {
  // Both kernels give a block this tile of the output.
  convolve_tile_rows = 32,
  convolve_tile_columns = 128,

  // The window kernel: a thread owns 4 columns of this many rows, under a square filter up to this side.
  window_rows = 8,
  window_max_side = 9,
  window_threads = convolve_tile_rows / window_rows * (convolve_tile_columns / 4),

  // The general kernel: a thread owns this many columns of one row.
  strip_columns = 16,
  strip_threads = convolve_tile_rows * (convolve_tile_columns / strip_columns),
};

// Offsets and strides count elements; `width` counts pixels.
struct ConvolveJob {
  int64_t image_offset;
  int64_t image_stride;
  int64_t output_offset;
  int64_t output_stride;
  int64_t height;
  int64_t width;
  int64_t channels;
  int32_t aligned;  // Whether every row of both starts on a 16-byte boundary.
  int32_t border;
  float border_value;
};

// border_index without branches or division, for an index that is less than a side away from the image.
struct BorderFold {
  int32_t size;
  int32_t slope;
  int32_t before;
  int32_t after;
};

PORTABLE_FUNCTION int fold_index(struct BorderFold fold, int index) {
  const int folded = fold.slope * index + (index < 0 ? fold.before : fold.after);
  return index >= 0 && index < fold.size ? index : folded;
}

struct Window {
  struct BorderFold rows;
  struct BorderFold columns;
  // As an argument they are in constant memory, which an FMA reads for free, and no two launches share them.
  float taps[window_max_side * window_max_side];
};

// The general kernel's filter, and the chunk of it that shared memory serves at a time.
struct ChunkedFilter {
  int64_t rows;
  int64_t columns;
  int64_t above;
  int64_t left;
  int32_t chunk_rows;
  int32_t chunk_columns;
  int32_t taps_pitch;   // chunk_columns, rounded up to a multiple of 4.
  int32_t image_pitch;  // 4 times an odd number, so that rows fall on different banks.
};
