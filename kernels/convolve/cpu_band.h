// What the two kernels for CPUs share: their parameters, and what cpu_walk.h asks of their patches.
// Widths and places along a row count samples, so a pixel's neighbour is `channels` away.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/cpu_portable.h"
#include "kernels/convolve/border.h"
#include "kernels/convolve/samples.h"
#endif

enum {
  step_width = 64,  // A multiple of the width of every patch.
  cache_line_bytes = 64
};

// A block's work memory holds the ring, then a separable filter's unfiltered lines, then the held sums.
struct ConvolveBands {
  struct ConvolveFrame frame;
  int64_t bands, bands_down, bands_across;
  int32_t band_height, band_width;
  int32_t piece_rows, piece_columns;  // As much of the filter as the work memory serves at once.
  int32_t pitch, ring_size;           // A line of the ring, and all of them.
  int32_t raw_pitch;                  // An unfiltered line; 0 unless the filter is separable.
  int32_t held_offset;                // Where the held sums begin. Their pitch is `band_width`.
  int32_t border;
  int32_t stream;  // The output is aligned, and should bypass the caches.
};

// A place in a ring of lines.
struct RingCursor {
  int line, pitch, size;
};

// Where the current line begins; then moves on to the next.
PORTABLE_FUNCTION int take(struct RingCursor* ring) {
  const int taken = ring->line;
  ring->line = taken + ring->pitch == ring->size ? 0 : taken + ring->pitch;
  return taken;
}

// The input that the next step will pack. Each patch asks for a share of it.
struct Lookahead {
  ARRAY_MEMORY const unsigned char* first;
  int64_t row_bytes;
  int done, bytes, share;
};

PORTABLE_FUNCTION void fetch_share(struct Lookahead* ahead, int rows) {
  const int end = ahead->done + ahead->share < ahead->bytes ? ahead->done + ahead->share : ahead->bytes;
  for (; ahead->done < end; ahead->done += cache_line_bytes) {
    for (int row = 0; row < rows; ++row) {
      fetch_ahead((ARRAY_MEMORY const float*)(ahead->first + row * ahead->row_bytes + ahead->done));
    }
  }
}

// A few rows of a band, and the piece of the filter to apply to them.
struct ConvolveStep {
  struct RingCursor oldest;  // The first line that the first row needs.
  struct Lookahead ahead;
  int rows, columns;
  int width;
  int direct;   // Patches before this place go to the output, and the rest to the held sums.
  bool resume;  // The held sums are those of earlier pieces.
};
