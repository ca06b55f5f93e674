// What the two kernels for CPUs share: their parameters, the ring of input lines, and the borders.
// Widths and places along a row count floats, so a pixel's neighbour is `channels` away.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/cpu_portable.h"
#include "kernels/convolve/border.h"
#endif

enum {
  step_rows = 4,                    // Output rows computed at once.
  step_width = 64,                  // A multiple of the floats computed at once in each of them.
  extra_lines = 2 * step_rows - 1,  // In the ring, beyond the filter's rows: this step's and the next's.
  cache_line_floats = 16
};

struct ConvolveBands {
  int64_t image_offset, image_stride;
  int64_t output_offset, output_stride;
  int64_t height, width, channels;
  int64_t bands_across;
  int64_t first_tap, above, left;  // The piece of the filter that this launch applies,
  int32_t rows, columns;           // and its size.
  int32_t band_height, band_width;
  int32_t pitch;  // Between the ring's lines.
  int32_t border;
  float border_value;
  int32_t resume;  // The output holds the sums of earlier pieces.
  int32_t stream;  // The output is aligned, and should bypass the caches.
};

// A place in a ring of lines, each a part of an input row with its margins.
struct RingCursor {
  WORK_MEMORY float* line;
  WORK_MEMORY float* begin;
  WORK_MEMORY float* end;
  int pitch;
};

// The current line; then moves on to the next.
PORTABLE_FUNCTION WORK_MEMORY float* take(struct RingCursor* ring) {
  WORK_MEMORY float* const taken = ring->line;
  ring->line = taken + ring->pitch == ring->end ? ring->begin : taken + ring->pitch;
  return taken;
}

// Whether the image holds two steps' rows from `y` on, each with `count` floats from place `first` on.
PORTABLE_FUNCTION bool is_interior(const struct ConvolveBands* p, int64_t y, int64_t first, int count) {
  return y >= 0 && y + 2 * step_rows <= p->height && first >= 0 && first + count <= p->width * p->channels;
}

// Sets line[i], for i in [begin, end), to what stands at place first + i of `row`, inside the image or not.
PORTABLE_FUNCTION void fill_margin(const struct ConvolveBands* p, ARRAY_MEMORY const float* row,
                                   int64_t first, int begin, int end, WORK_MEMORY float* line) {
  if (begin >= end) return;
  int64_t pixel = (first + begin) / p->channels;
  if (pixel * p->channels > first + begin) --pixel;
  for (int i = begin; i < end; ++pixel) {
    const int64_t source = border_index(pixel, p->width, p->border);
    for (int64_t channel = first + i - pixel * p->channels; channel < p->channels && i < end;
         ++channel, ++i) {
      line[i] = source < 0 ? p->border_value : row[source * p->channels + channel];
    }
  }
}

// Fills `count` floats of the next `rows` lines, `x` floats along, with the image's rows from `y` on and
// places from first + x on. Any of them may be outside the image. It asks for the same part of the next
// step's rows.
PORTABLE_FUNCTION void pack_lines(const struct ConvolveBands* p, ARRAY_MEMORY const float* image, int64_t y,
                                  int rows, int64_t first, int x, int count, struct RingCursor ring) {
  first += x;
  const int64_t rest = p->width * p->channels - first;
  const int begin = (int)(first >= 0 ? 0 : -first < count ? -first : count);
  const int end = (int)(rest <= 0 ? 0 : rest < count ? rest : count);
  for (int j = 0; j < rows; ++j) {
    WORK_MEMORY float* const line = take(&ring) + x;
    const int64_t source = border_index(y + j, p->height, p->border);
    if (source < 0) {
      for (int i = 0; i < count; ++i) line[i] = p->border_value;
      continue;
    }
    ARRAY_MEMORY const float* const row = image + source * p->image_stride;
    if (begin < end && source + step_rows < p->height) {
      ARRAY_MEMORY const float* const later = row + step_rows * p->image_stride;
      for (int i = begin; i < end; i += cache_line_floats) fetch_ahead(later + (first + i));
      fetch_ahead(later + (first + end - 1));
    }
    for (int i = begin; i < end; ++i) line[i] = row[first + i];
    fill_margin(p, row, first, 0, begin, line);
    fill_margin(p, row, first, end, count, line);
  }
}
