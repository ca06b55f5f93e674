// What the two kernels for CPUs share: their data layout, their parameters and their index arithmetic.
//
// Both work on lines of 16 complex values, the real parts apart from the imaginary ones. A run of lines holds
// 16 independent transforms, one in each lane, so butterflies need no shuffles and twiddles are scalars.
// The width is 16 whatever the CPU's vectors, so every CPU does the same arithmetic from the same tables.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/cpu_portable.h"
#endif

enum {
  line_width = 16,
  rows_ahead = 8,      // How far down strided columns memory is fetched early.
  stage_radix = 8,     // Of every stage but the last.
  max_last_radix = 16  // The last stage has no twiddles, and so has registers to spare.
};

struct __attribute__((aligned(64))) FftLine {
  float re[line_width];
  float im[line_width];
};

// A launch's share of the work is `count` items: whole rows, or the columns of an FftPass over all its slabs.
// Offsets and runs count complex values.
struct FftWork {
  int64_t input_offset, output_offset;
  int64_t count, per_block;
  int64_t input_run, output_run;  // For columns: how many lie side by side, and the distance down each.
  int64_t inner, done;            // For columns: as in FftPass.
  int32_t low_bits;               // For columns: of the SplitRoots.
  int32_t lines;                  // The length of the transform in each lane.
  int32_t stream;                 // The output is aligned, and should bypass the caches.
  // An inverse is a forward transform of the conjugate, conjugated and scaled. Imaginary parts are multiplied
  // by `sign` going in and coming out, where adding 0 keeps a real result from ending in -0.
  float sign, scale;
};

// Of the angle 2 pi turn / 16, for turns 1 to 7 but 4.
PORTABLE_FUNCTION float turn_cosine(int turn) {
  const int acute = turn < 4 ? turn : 8 - turn;
  const float size = acute == 1 ? 0.923879533F : acute == 2 ? 0.707106781F : 0.382683432F;
  return turn < 4 ? size : -size;
}

PORTABLE_FUNCTION float turn_tangent(int turn) {
  const int acute = turn < 4 ? turn : 8 - turn;
  const float size = acute == 1 ? 0.414213562F : acute == 2 ? 1 : 2.41421356F;
  return turn < 4 ? size : -size;
}

// Whether runs of `span` out of `lines` lines get a twiddled stage, rather than the last. The whole run gets
// one if it can, since that stage may read straight from memory.
PORTABLE_FUNCTION bool has_stage(int64_t span, int64_t lines) {
  return span > (span == lines ? stage_radix : max_last_radix);
}

// The size of such a stage's twiddles.
PORTABLE_FUNCTION int stage_floats(int span) { return span / stage_radix * (stage_radix - 1) * 2; }

// Asks for cache lines `first` to first + count - 1 from `ahead`, unless that is null. Called a little at a
// time for the next transform's input, it keeps memory busy while the core is.
PORTABLE_FUNCTION void fetch_lines(ARRAY_MEMORY const float* ahead, int64_t first, int count) {
  if (!ahead) return;
  for (int i = 0; i < count; ++i) fetch_ahead(ahead + 16 * (first + i));
}

// Where each of `width` columns starts, from column `first` on.
PORTABLE_FUNCTION void locate_columns(int64_t first, int width, int64_t run, int lines, int64_t* starts) {
  int64_t slab = first / run * run * lines;
  int64_t within = first % run;
  for (int lane = 0; lane < width; ++lane) {
    starts[lane] = slab + within;
    if (++within == run) {
      within = 0;
      slab += run * lines;
    }
  }
}

// Reads a line value by value from `starts`. Lanes beyond `width` become 0.
PORTABLE_FUNCTION void gather_line(const struct FftWork* p, ARRAY_MEMORY const float* input,
                                   const int64_t* starts, int width, WORK_MEMORY struct FftLine* line) {
  for (int lane = 0; lane < line_width; ++lane) {
    line->re[lane] = lane < width ? input[2 * starts[lane]] : 0;
    line->im[lane] = lane < width ? input[2 * starts[lane] + 1] * p->sign : 0;
  }
}

PORTABLE_FUNCTION void scatter_line(const struct FftWork* p, WORK_MEMORY const struct FftLine* line,
                                    const int64_t* starts, int width, ARRAY_MEMORY float* output) {
  for (int lane = 0; lane < width; ++lane) {
    output[2 * starts[lane]] = line->re[lane] * p->scale;
    output[2 * starts[lane] + 1] = line->im[lane] * (p->sign * p->scale) + 0.0F;
  }
}

// Writes the twiddles of the 16 columns from `first` on, as 16 + lines / 16 factors: line r of the columns
// is to be multiplied by factors[r % 16] and factors[16 + r / 16].
PORTABLE_FUNCTION void make_factors(const struct FftWork* p, int64_t first, ARRAY_MEMORY const float* roots,
                                    WORK_MEMORY struct FftLine* factors) {
  const int64_t low_count = (int64_t)1 << p->low_bits;
  for (int lane = 0; lane < line_width; ++lane) {
    const int64_t k = (first + lane) / p->inner % p->done;
    for (int i = 0; i < line_width + p->lines / line_width; ++i) {
      const int64_t power = k * (i < line_width ? i : (i - line_width) * line_width);
      ARRAY_MEMORY const float* const low = roots + 2 * (power & (low_count - 1));
      ARRAY_MEMORY const float* const high = roots + 2 * (low_count + (power >> p->low_bits));
      factors[i].re[lane] = low[0] * high[0] - low[1] * high[1];
      factors[i].im[lane] = low[0] * high[1] + low[1] * high[0];
    }
  }
}
