// Any filter on any image, for CUDA and OpenCL GPUs.
//
// A block owns a tile of 128 columns, and a thread one of those, as a strip of sums in registers. The block
// loads the pixels under a chunk of the filter into shared memory, converted and with their borders, so the
// arithmetic has no special cases. Each column of the filter then slides down the thread's strip: under 31
// taps, 62 pixels read feed 992 FMAs. Sliding down and not along is what lets channels stay interleaved: the
// next column of the filter is only another address.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/convolve/strips.h"
#endif

// A thread loads its own column, a batch of rows at a time. Three threads share each column of the halo.
enum { halo_batch = F64 ? 4 : 12, dense_batch = 3 * halo_batch };

INLINE void put_column(SHARED Real* target, const Real* pixels, int capacity, int count) {
#pragma unroll
  for (int quad = 0; quad < dense_batch; quad += 4) {
    if (quad >= capacity || quad >= count) break;
#pragma unroll
    for (int row = quad; row < quad + 4; ++row) target[row * dense_pitch] = pixels[row];
  }
}

// `rows` of the image from `top` down, under `columns` of the filter from `tap` on.
INLINE void load_pixels(SHARED Real* pixels, const struct TileJob* job, GLOBAL const uint8_t* image,
                        struct Tile tile, SHARED const int64_t* row_offsets, int64_t top, int rows,
                        int64_t tap, int columns, Real border_value, int thread) {
  const int halo_column = dense_threads + thread % dense_halo;
  const int halo_top = thread / dense_halo * halo_batch;
  const bool has_halo = halo_top < dense_batch && thread % dense_halo < (columns - 1) * job->group_channels;
  const struct Column own = image_column(job, image, tile, thread, tap);
  const struct Column halo = image_column(job, image, tile, halo_column, tap);
#pragma unroll 1
  for (int row = 0; row < rows; row += dense_batch) {
    Real own_pixels[dense_batch];
    Real halo_pixels[halo_batch];
    const int halo_row = row + halo_top;
    const int halo_rows = has_halo ? rows - halo_row : 0;
    fetch_column(own_pixels, dense_batch, job, own, row_offsets + row, rows - row);
    fetch_column(halo_pixels, halo_batch, job, halo, row_offsets + halo_row, halo_rows);
    decode_column(own_pixels, dense_batch, job, own, top + row, border_value);
    decode_column(halo_pixels, halo_batch, job, halo, top + halo_row, border_value);
    put_column(pixels + row * dense_pitch + thread, own_pixels, dense_batch, rows - row);
    put_column(pixels + halo_row * dense_pitch + halo_column, halo_pixels, halo_batch, halo_rows);
  }
}

// A chunk of the filter, transposed: each of its columns, padded, starts a strip after the last.
INLINE void load_taps(SHARED Real* chunk, GLOBAL const Real* corner, int64_t stride, int rows, int columns,
                      int thread) {
  const int row = thread % strip - padding_of(rows);
  if (row >= rows) return;
#pragma unroll 1
  for (int column = thread / strip; column < columns; column += dense_threads / strip) {
    chunk[column * strip + thread % strip] = row < 0 ? 0 : corner[row * stride + column];
  }
}

INLINE void convolve_dense_tile(const struct TileJob* job, Real border_value, GLOBAL const Real* taps,
                                GLOBAL const uint8_t* image, GLOBAL uint8_t* output,
                                SHARED int64_t* row_offsets, uint32_t block, int thread) {
  SHARED Real* chunk = (SHARED Real*)(row_offsets + 2 * strip);
  SHARED Real* pixels = chunk + job->chunk_columns * strip;
  const struct Tile tile = tile_of(job, block);

  Real sums[strip] = {0};
  // One loop that is always entered: for a barrier that may be skipped, PoCL compiles all that follows twice.
  int64_t j = 0;
  int64_t i = 0;
  do {
    const int rows = clamp_count(job->rows - j, job->chunk_rows);
    const int columns = clamp_count(job->columns - i, job->chunk_columns);
    const int pixel_rows = strip + rows - 1;
    const int64_t top = tile.top + j - job->above;
    if (thread < 2 * strip) row_offsets[thread] = row_offset(job, top + min(thread, pixel_rows - 1));
    SYNC_BLOCK();
    load_taps(chunk, taps + job->first_tap + j * job->columns + i, job->columns, rows, columns, thread);
    load_pixels(pixels, job, image, tile, row_offsets, top, pixel_rows, i, columns, border_value, thread);
    SYNC_BLOCK();
    const int padding = padding_of(rows);
#pragma unroll 1
    for (int column = 0; column < columns; ++column) {
      slide(sums, pixels + thread + column * job->group_channels, dense_pitch, chunk + column * strip,
            padding, padding + rows);
    }
    i += columns;
    if (i == job->columns) {
      i = 0;
      j += rows;
    }
  } while (j < job->rows);
  store_column(job, output, tile, thread, sums);
}
