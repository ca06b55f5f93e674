// What the two versions of the FFT method share: how an image is cut into tiles, and which tiles the
// transform is not trusted with.
//
// A tile's pixels, with the margins that the filter reaches, are convolved circularly, and the outputs that
// did not wrap around are kept. Every pixel of a tile touches all of its outputs on the way. So a NaN goes in
// as 0, and is put back over the filter's rectangle. A tile is computed directly if it holds an infinity,
// could overflow or underflow, or is so uneven that its large pixels' rounding would drown its small ones.
#ifndef __OPENCL_VERSION__
#pragma once
#include <string.h>

#include "kernels/convolve/samples.h"
#endif

// A tile is uneven if, somewhere, all pixels under the filter may be this many bits below its largest.
enum { most_uneven_bits = 10 };

struct SpectralJob {
  struct ConvolveFrame frame;
  int64_t tile_rows, tile_columns;  // The sides of the transform.
  int64_t step_down, step_across;   // The outputs of a tile.
  int64_t tiles_down, tiles_across;
  int64_t first_tile, tiles;  // Of this launch.
  int32_t tile_channels;      // All, or one.
  int32_t border, separable;
  int32_t stream;                 // The output is too large for the caches.
  int32_t least_safe, most_safe;  // The ranks that a tile's largest pixel may have, besides 0.
  int32_t most_unchecked;         // Up to this rank, a tile may be as uneven as it likes.
};

// The top 32 bits of a magnitude. Ranks are in the order of their magnitudes, and NaN is beyond infinity.
SUM_FUNCTION int32_t rank_of(Sum value) {
#if defined(__OPENCL_VERSION__) && F64
  return (int32_t)(as_long(value) >> 32) & 0x7FFFFFFF;
#elif defined(__OPENCL_VERSION__)
  return as_int(value) & 0x7FFFFFFF;
#else
  int32_t words[sizeof(Sum) / 4];
  memcpy(words, &value, sizeof(Sum));
  return words[sizeof(Sum) / 4 - 1] & 0x7FFFFFFF;
#endif
}

struct SpectralTile {
  int64_t image, output;  // Where its first channel begins in its image of the batch, in bytes.
  int64_t top, start;     // Its first output's row and column.
  int64_t height, width;  // Of its outputs that lie within the image.
};

PORTABLE_FUNCTION int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }

// Channels vary fastest, since they share cache lines.
PORTABLE_FUNCTION struct SpectralTile tile_at(const struct SpectralJob* job, int64_t index) {
  const int64_t groups = job->frame.channels / job->tile_channels;
  const int64_t channel = index % groups;
  const int64_t start = index / groups % job->tiles_across * job->step_across;
  const int64_t strip = index / groups / job->tiles_across;
  const int64_t top = strip % job->tiles_down * job->step_down;
  const int64_t item = strip / job->tiles_down;
  const struct SpectralTile tile = {
      (job->frame.image.offset + item * job->frame.image.batch_stride + channel) *
          job->frame.image.element_bytes,
      (job->frame.output.offset + item * job->frame.output.batch_stride + channel) *
          job->frame.output.element_bytes,
      top,
      start,
      lesser(job->step_down, job->frame.height - top),
      lesser(job->step_across, job->frame.width - start)};
  return tile;
}

// `peak` is the rank of a tile's largest pixel that is not NaN.
PORTABLE_FUNCTION bool is_in_range(const struct SpectralJob* job, int32_t peak) {
  return peak <= job->most_safe && (peak == 0 || peak >= job->least_safe);
}

// A cell is so small that the filter covers all of it from each of its pixels.
PORTABLE_FUNCTION int64_t cell_side(int64_t filter_side) { return (filter_side + 1) / 2; }

// Whether each cell along row `y` of the tile's outputs has a pixel that is NaN or near enough to `peak`.
// Nearly always a cell's first pixel settles it. `plane` is the image's channel, and `one` is 1.
SUM_FUNCTION bool has_even_cells(const struct SpectralJob* job, ARRAY_MEMORY const unsigned char* plane,
                                 struct SpectralTile tile, int64_t y, int32_t peak, Sum one) {
  const int32_t least = peak - most_uneven_bits * (rank_of(one + one) - rank_of(one));
  const int64_t rows = lesser(cell_side(job->frame.rows), job->frame.height);
  const int64_t columns = lesser(cell_side(job->frame.columns), job->frame.width);
  const int64_t top = lesser(tile.top + y, job->frame.height - rows);
  for (int64_t x = 0; x < tile.width; x += columns) {
    const int64_t start = lesser(tile.start + x, job->frame.width - columns);
    bool found = false;
    for (int64_t j = top; j < top + rows && !found; ++j) {
      for (int64_t i = start; i < start + columns && !found; ++i) {
        const int64_t element = j * job->frame.image.row_stride + i * job->frame.image.pixel_stride;
        found = rank_of(SAMPLE_AT(job->frame.image.element_bytes, plane, element)) >= least;
      }
    }
    if (!found) return false;
  }
  return true;
}
