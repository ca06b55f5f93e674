// The argument and geometry of the GPU kernels for any filter, alike for the host, CUDA and OpenCL.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/portable.h"
#endif

enum {
  // A thread keeps a strip of sums in registers, 32 of f32 or 16 of f64. A tile has that many rows.
  strip_bytes = 128,

  // A dense tile has a column for each thread, and its pixels have this many more.
  dense_threads = 128,
  dense_halo = 32,
  dense_pitch = dense_threads + dense_halo,

  argument_taps = 31 * 31,

  separable_max_threads = 256,
  // Between the columns of a separable tile. The 16 spare bytes put neighbours on different banks.
  separable_pitch_bytes = strip_bytes + 16,
};

// All the taps of a dense filter, column after column. With a TileJob it fills the 4 KiB of a launch's
// arguments.
struct TapsArgument {
  float taps[argument_taps];
};

// Everything counts bytes. The size of an element tells its type: u8, u16, or that of the sums.
struct ImageLayout {
  int64_t offset;
  int64_t batch_stride;
  int64_t row_stride;
  int64_t pixel_stride;
  int64_t element_bytes;
};

struct TileJob {
  struct ImageLayout image;
  struct ImageLayout output;
  int64_t image_height;
  int64_t output_height;
  int64_t width;
  int64_t channels;

  // The filter, as in Taps.
  int64_t first_tap;
  int64_t rows;
  int64_t columns;
  int64_t above;
  int64_t left;

  // A tile is tile_pixels wide, and holds one group of channels, still interleaved.
  uint32_t groups;
  uint32_t tiles_across;
  uint32_t tiles_down;
  int32_t tile_pixels;
  int32_t group_channels;
  int32_t group_reciprocal;  // Divides a thread's number by group_channels, in 16-bit fixed point.

  // The part of a dense filter that shared memory serves at a time.
  int32_t chunk_rows;
  int32_t chunk_columns;
  int32_t border;
};
