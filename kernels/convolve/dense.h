// Any filter on any image, for CUDA and OpenCL GPUs.
//
// A block owns a tile of 128 columns, and a thread one of those, as a strip of sums in registers. With the
// pixels under a chunk of the filter in shared memory, each column of the filter slides down the thread's
// strip: under 31 taps, 62 pixels read feed 992 FMAs. Sliding down and not along is what lets channels stay
// interleaved: the next column of the filter is only another address.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/convolve/chunks.h"
#endif

// Transposed: each of the chunk's columns, padded, starts a strip after the last.
INLINE void load_taps(SHARED Real* target, const struct TileJob* job, GLOBAL const Real* taps,
                      struct Chunk chunk, int thread) {
  const int row = thread % strip - padding_of(chunk.rows);
  if (row >= chunk.rows) return;
  const int64_t first = job->first_tap + (chunk.top + row) * job->columns + chunk.left;
#pragma unroll 1
  for (int column = thread / strip; column < chunk.columns; column += dense_threads / strip) {
    target[column * strip + thread % strip] = row < 0 ? 0 : taps[first + column];
  }
}

// Adds a chunk's taps in row-major order, so no column of them can slide. Instead, the sums go in fours, and
// each of the four is one row of the filter behind the one above it. They then need the same pixel at the
// same time, so a pixel read still feeds four FMAs.
INLINE void add_in_order(Real* sums, SHARED const Real* pixels, int pixel_step, SHARED const Real* taps,
                         struct Chunk chunk) {
#pragma unroll 1
  for (int line = 0; line < chunk.rows + 3; ++line, pixels += dense_pitch) {
#pragma unroll 1
    for (int column = 0; column < chunk.columns; ++column) {
      Real under[strip / 4];
#pragma unroll
      for (int k = 0; k < strip; k += 4) under[k / 4] = pixels[k * dense_pitch + column * pixel_step];
#pragma unroll
      for (int lag = 0; lag < 4; ++lag) {
        if (line < lag || line - lag >= chunk.rows) continue;
        const Real weight = taps[column * strip + line - lag];
#pragma unroll
        for (int k = 0; k < strip; k += 4) sums[k + lag] = fma(weight, under[k / 4], sums[k + lag]);
      }
    }
  }
}

// A long `batch` keeps memory busy under a small filter. A short one leaves the compiler the registers to
// hold sums and pixels in different banks, which a large filter needs. Like it, `ordered` is a constant.
INLINE void convolve_dense_tile(const struct TileJob* job, int batch, bool ordered, Real border_value,
                                GLOBAL const Real* taps, GLOBAL const uint8_t* image, GLOBAL uint8_t* output,
                                SHARED int64_t* row_offsets, uint32_t block, int thread) {
  SHARED Real* chunk_taps = (SHARED Real*)(row_offsets + 2 * strip);
  SHARED Real* pixels = chunk_taps + job->chunk_columns * strip;
  const struct Tile tile = tile_of(job, block);

  Real sums[strip] = {0};
  struct Chunk chunk = chunk_at(job, 0, 0);
  // Always entered: for a barrier that may be skipped, PoCL compiles all that follows twice.
  do {
    list_rows(row_offsets, job, tile, chunk, thread);
    SYNC_BLOCK();
    load_taps(chunk_taps, job, taps, chunk, thread);
    load_pixels(pixels, batch, job, border_value, image, row_offsets, tile, chunk, thread);
    SYNC_BLOCK();
    const int padding = padding_of(chunk.rows);
    if (ordered) {
      add_in_order(sums, pixels + thread, job->group_channels, chunk_taps + padding, chunk);
    } else {
#pragma unroll 1
      for (int column = 0; column < chunk.columns; ++column) {
        slide(sums, pixels + thread + column * job->group_channels, dense_pitch, chunk_taps + column * strip,
              padding, padding + chunk.rows);
      }
    }
    chunk = chunk_after(job, chunk);
  } while (chunk.rows > 0);
  store_column(job, output, tile, thread, sums);
}
