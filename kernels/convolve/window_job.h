// The arguments and geometry of the GPU kernels for small square filters, alike for the host, CUDA and
// OpenCL.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/portable.h"
#endif

enum {
  // For f32, a block owns this tile of the output, and a thread 4 columns of window_rows rows.
  window_tile_rows = 32,
  window_tile_columns = 128,
  window_rows = 8,
  window_min_side = 5,
  window_max_side = 9,
  window_threads = window_tile_rows / window_rows * (window_tile_columns / 4),

  // For u8, a thread owns this many bytes in each row of a band, and reads half as many more on each side.
  bytes_run = 16,
  bytes_max_side = 5,
  bytes_threads = 64,
};

// Pixels are packed, and every row starts on a 16-byte boundary. Offsets and strides count elements. The
// grid's second axis is the batch.
struct WindowJob {
  int64_t image_offset;
  int64_t image_batch_stride;
  int64_t image_stride;
  int64_t output_offset;
  int64_t output_batch_stride;
  int64_t output_stride;
  int32_t height;
  int32_t width;
  uint32_t tiles_across;
  int32_t tile_rows;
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

// In a row of u8, the runs from bytes_run up to here have their margins inside the image.
PORTABLE_FUNCTION int end_of_inner_runs(int row_bytes) {
  const int end = (row_bytes - bytes_run / 2) / bytes_run * bytes_run;
  return end > bytes_run ? end : bytes_run;
}

struct Window {
  struct BorderFold rows;
  struct BorderFold columns;
  // As an argument they are in constant memory, which an FMA reads for free, and no two launches share them.
  float taps[window_max_side * window_max_side];
};
