// Both passes of a separable filter on any image, for CUDA and OpenCL GPUs. The image is read once and the
// output written once; what lies between the passes stays in shared memory.
//
// A block owns a tile, and has a thread for each column of the pixels under it. That thread reads its column
// straight into registers and filters it downward. The block then turns the tile through shared memory, so
// that a thread has a strip of one channel in one row, and filters that along. It turns the tile back to
// write it. In both passes the window slides in registers, so few instructions are not FMAs.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/convolve/strips.h"
#endif

enum {
  separable_pitch = separable_pitch_bytes / sizeof(Real),
  taps_per_fetch = max_fetch - strip,
};

INLINE void load_padded_taps(SHARED Real* target, GLOBAL const Real* taps, int count, int thread,
                             int threads) {
  const int padding = padding_of(count);
#pragma unroll 1
  for (int i = thread; i < padding + count; i += threads) target[i] = i < padding ? 0 : taps[i - padding];
}

// `top` is the row under the first of the `count` taps, padding included.
INLINE void filter_down(Real* sums, const struct TileJob* job, struct Column column,
                        SHARED const int64_t* row_offsets, int64_t top, SHARED const Real* taps, int padding,
                        int count, Real border_value) {
#pragma unroll 1
  for (int j = 0; j < count; j += taps_per_fetch) {
    Real window[max_fetch];
    fetch_column(window, strip, job, column, row_offsets + j, strip);
    fetch_column(window + strip, taps_per_fetch, job, column, row_offsets + j + strip, count - j);
    decode_column(window, max_fetch, job, column, top + j, border_value);
#pragma unroll
    for (int i = 0; i < taps_per_fetch; i += 4) {
      if (i > 0 && j + i >= count) break;
      apply_quad(sums, window + i, taps + j + i, i == 0 && j == 0 ? padding : 0);
    }
  }
}

INLINE void convolve_separable_tile(const struct TileJob* job, Real border_value, GLOBAL const Real* taps,
                                    GLOBAL const uint8_t* image, GLOBAL uint8_t* output,
                                    SHARED int64_t* row_offsets, uint32_t block, int thread, int threads) {
  const int rows = (int)job->rows;
  const int columns = (int)job->columns;
  const int padded_rows = padding_of(rows) + rows;
  const int padded_columns = padding_of(columns) + columns;
  SHARED Real* column_taps = (SHARED Real*)(row_offsets + strip + padded_rows);
  SHARED Real* row_taps = column_taps + padded_rows;
  SHARED Real* turned = row_taps + padded_columns;

  // The rows that only padding covers repeat their neighbours, and so cost no traffic.
  const struct Tile tile = tile_of(job, block);
  const int64_t top = tile.top - job->above;
#pragma unroll 1
  for (int row = thread; row < strip + padded_rows; row += threads) {
    row_offsets[row] = row_offset(job, top + clamp_count(row - padding_of(rows), strip + rows - 2));
  }
  load_padded_taps(row_taps, taps, columns, thread, threads);
  load_padded_taps(column_taps, taps + columns, rows, thread, threads);
  const struct Column column = image_column(job, image, tile, thread, 0);
  SYNC_BLOCK();

  Real sums[strip] = {0};
  filter_down(sums, job, column, row_offsets, top - padding_of(rows), column_taps, padding_of(rows),
              padded_rows, border_value);

  // `turned` holds column after column, all of one channel before the next.
  const int span = pixel_of(job, threads);
  SHARED Real* own = turned + (channel_of(job, thread) * span + pixel_of(job, thread)) * separable_pitch;
#pragma unroll
  for (int k = 0; k < strip; k += 4) write_quad(own + k, sums + k);
  SYNC_BLOCK();

  const int first = thread / strip * strip;
  SHARED Real* line = turned + first * separable_pitch + thread % strip;
#pragma unroll
  for (int k = 0; k < strip; ++k) sums[k] = 0;
  if ((uint32_t)first % (uint32_t)span < (uint32_t)job->tile_pixels) {
#pragma unroll 1
    for (int i = 0; i < padded_columns; i += strip) {
      slide(sums, line + max(i - padding_of(columns), 0) * separable_pitch, separable_pitch, row_taps + i,
            i == 0 ? padding_of(columns) : 0, padded_columns - i);
    }
  }
  SYNC_BLOCK();

#pragma unroll
  for (int k = 0; k < strip; ++k) line[k * separable_pitch] = sums[k];
  SYNC_BLOCK();
#pragma unroll
  for (int k = 0; k < strip; k += 4) read_quad(sums + k, own + k);
  store_column(job, output, tile, thread, sums);
}
