// What the two kernels for CPUs share: their parameters, and how a row's margins are filled.
// Widths and places along a row count floats, so a pixel's neighbour is `channels` away.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/convolve/border.h"
#define IMAGE_MEMORY
#define RING_MEMORY
#else
#define IMAGE_MEMORY __global
#define RING_MEMORY __local
#endif

enum {
  step_rows = 4,   // Output rows computed at once.
  step_width = 64  // A multiple of the floats computed at once in each of them.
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

// Sets line[i], for i in [begin, end), to what stands at place first + i of `row`, inside the image or not.
PORTABLE_FUNCTION void fill_margin(const struct ConvolveBands* p, IMAGE_MEMORY const float* row,
                                   int64_t first, int begin, int end, RING_MEMORY float* line) {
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
