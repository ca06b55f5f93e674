// The GPU kernels' argument, laid out alike for the host, CUDA and OpenCL, and each block's share of it.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/portable.h"
#endif

// Matrices as lines of adjacent elements.
struct MatmulLines {
  int64_t offset;
  int64_t stride;        // From line to line.
  int64_t batch_stride;  // From matrix to matrix.
  int32_t aligned;       // Whether every line starts on a 16-byte boundary.
  int32_t padded;        // Whether every line can be read on to a multiple of four elements.
};

// Each product is cut into tiles of C and slices of k. Every slice has a matrix of `c` to itself.
struct MatmulJob {
  struct MatmulLines a;
  struct MatmulLines b;
  struct MatmulLines c;
  int64_t m;
  int64_t n;
  int64_t k;
  int64_t slice_depth;
  uint32_t slices;
  uint32_t tiles_down;
  uint32_t tiles_across;
  uint32_t band_rows;
  uint32_t shares;  // Tiles times slices times products.
  uint32_t narrow;  // Whether `c` has the inputs' 16-bit type, and not that of the sums.
};

// The most threads in a block of the kernel that adds the slices up.
enum { slice_threads = 256 };

// One tile over one slice.
struct MatmulShare {
  int64_t row;
  int64_t column;
  int64_t first_step;
  int64_t steps;
  uint32_t input;   // Which matrix of `a` and of `b`.
  uint32_t output;  // Which matrix of `c`.
};

// Shares run down the columns of a band of tiles, so that those at work together cover a squarish part of C
// and find each other's operands in the cache.
PORTABLE_FUNCTION struct MatmulShare matmul_share(const struct MatmulJob* job, uint32_t index, int tile_rows,
                                                  int tile_columns) {
  const uint32_t tiles = job->tiles_down * job->tiles_across;
  const uint32_t output = index / tiles;
  const uint32_t tile = index % tiles;
  const uint32_t rows_above = tile / (job->band_rows * job->tiles_across) * job->band_rows;
  const uint32_t rows_left = job->tiles_down - rows_above;
  const uint32_t band_rows = rows_left < job->band_rows ? rows_left : job->band_rows;
  const uint32_t in_band = tile - rows_above * job->tiles_across;
  const int64_t first_step = output % job->slices * job->slice_depth;
  const int64_t steps_left = job->k - first_step;
  const struct MatmulShare share = {(int64_t)(rows_above + in_band % band_rows) * tile_rows,
                                    (int64_t)(in_band / band_rows) * tile_columns,
                                    first_step,
                                    steps_left < job->slice_depth ? steps_left : job->slice_depth,
                                    output / job->slices,
                                    output};
  return share;
}

// Where an operand's part of a share begins: at row of A or column of B `first`.
PORTABLE_FUNCTION int64_t matmul_origin(struct MatmulLines lines, bool k_is_adjacent,
                                        struct MatmulShare share, int64_t first) {
  return lines.offset + share.input * lines.batch_stride +
         (k_is_adjacent ? first * lines.stride + share.first_step : share.first_step * lines.stride + first);
}
