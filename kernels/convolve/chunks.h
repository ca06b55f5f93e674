// How the dense GPU kernels cut a filter into chunks, and load the pixels under one into shared memory,
// converted and with their borders, so that the arithmetic has no special cases.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/convolve/strips.h"
#endif

// Part of a filter, from its tap (top, left) on.
struct Chunk {
  int64_t top;
  int64_t left;
  int rows;
  int columns;
};

INLINE struct Chunk chunk_at(const struct TileJob* job, int64_t top, int64_t left) {
  const struct Chunk chunk = {top, left, clamp_count(job->rows - top, job->chunk_rows),
                              clamp_count(job->columns - left, job->chunk_columns)};
  return chunk;
}

// It has no rows if `chunk` was the last.
INLINE struct Chunk chunk_after(const struct TileJob* job, struct Chunk chunk) {
  const bool wraps = chunk.left + chunk.columns == job->columns;
  return chunk_at(job, wraps ? chunk.top + chunk.rows : chunk.top, wraps ? 0 : chunk.left + chunk.columns);
}

// Fills 2 * strip `row_offsets`, which load_pixels needs after a barrier.
INLINE void list_rows(SHARED int64_t* row_offsets, const struct TileJob* job, struct Tile tile,
                      struct Chunk chunk, int thread) {
  const int64_t y = tile.top + chunk.top - job->above + min(thread, strip + chunk.rows - 2);
  if (thread < 2 * strip) row_offsets[thread] = row_offset(job, y);
}

// How many rows a thread loads at a time. Three threads share each column of the halo.
enum { short_batch = 12, long_batch = F64 ? short_batch : 36 };

INLINE void put_column(SHARED Real* target, const Real* pixels, int capacity, int count) {
#pragma unroll
  for (int quad = 0; quad < long_batch; quad += 4) {
    if (quad >= capacity || quad >= count) break;
#pragma unroll
    for (int row = quad; row < quad + 4; ++row) target[row * dense_pitch] = pixels[row];
  }
}

// `batch` is one of the two above, as a constant.
INLINE void load_pixels(SHARED Real* pixels, int batch, const struct TileJob* job, Real border_value,
                        GLOBAL const uint8_t* image, SHARED const int64_t* row_offsets, struct Tile tile,
                        struct Chunk chunk, int thread) {
  const int64_t top = tile.top + chunk.top - job->above;
  const int rows = strip + chunk.rows - 1;
  const int halo_batch = batch / 3;
  const int halo_column = dense_threads + thread % dense_halo;
  const int halo_top = thread / dense_halo * halo_batch;
  const bool has_halo = halo_top < batch && thread % dense_halo < (chunk.columns - 1) * job->group_channels;
  const struct Column own = image_column(job, image, tile, thread, chunk.left);
  const struct Column halo = image_column(job, image, tile, halo_column, chunk.left);
#pragma unroll 1
  for (int row = 0; row < rows; row += batch) {
    Real own_pixels[long_batch];
    Real halo_pixels[long_batch / 3];
    const int halo_row = row + halo_top;
    const int halo_rows = has_halo ? rows - halo_row : 0;
    fetch_column(own_pixels, batch, job, own, row_offsets + row, rows - row);
    fetch_column(halo_pixels, halo_batch, job, halo, row_offsets + halo_row, halo_rows);
    decode_column(own_pixels, batch, job, own, top + row, border_value);
    decode_column(halo_pixels, halo_batch, job, halo, top + halo_row, border_value);
    put_column(pixels + row * dense_pitch + thread, own_pixels, batch, rows - row);
    put_column(pixels + halo_row * dense_pitch + halo_column, halo_pixels, halo_batch, halo_rows);
  }
}
