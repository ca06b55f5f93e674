// The argument of the FFT kernel for CPUs, whether TBB or OpenCL drives it. Offsets and strides count real
// numbers.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/cpu_portable.h"

namespace troika::kernels::fft_lines {
#endif

enum {
  line_bytes = 64,   // Of the real parts of a line: see cpu_lines.h.
  max_lines = 8192,  // Of one transform down a run of lines.
  max_stages = 6,
  max_prime = 61,    // Of a butterfly.
  chunk_lines = 16,  // How many lines of factors are read at a time.
  rows_ahead = 8,    // How far down a tile its reader asks for memory.
};

// One sweep of butterflies over a run of lines, which earlier stages have split into spans of radix * stride.
struct Stage {
  int16_t radix, stride, spans;
  int32_t twiddles;  // In the tables: radix - 1 for each span, to scramble.
  // In the tables: radix - 1 for each line of a stride, to unscramble. Those of prime_butterfly follow.
  int32_t back;
};

// The transform of `length` lines.
struct Stages {
  int32_t length, count;
  int32_t order;  // In the orders: the line where each frequency lies when scrambled.
  struct Stage stage[max_stages];
};

enum { form_complex, form_real, form_hermitian };

// Where the columns of one operand lie. Column (r * down + d) * lanes + lane of a slab starts at point
// r * jump + d of that lane, and goes on by `down` points a line.
struct Sheet {
  int64_t offset, slab_stride, point_stride, lane_stride;
  int64_t lanes, down, jump;
  int64_t count;  // As in FftSide.
  int16_t form;
  int16_t sign;  // Of the imaginary parts.
  // How many lines' worth of a tile or a row are asked for ahead of their use, and how far apart they are.
  int32_t fetched;
  int64_t fetch_step;
};

enum { tangle_none, tangle_input, tangle_output };

// One launch of an FftPass. Its `items` are whole rows if it has `across`, and else the columns of all slabs.
struct Job {
  struct Sheet input, output, response, input_chirp, output_chirp;
  // In the tables: line j of a tile is twiddled by this sheet's lines j % chunk_lines and
  // fine_factors + j / chunk_lines.
  struct Sheet factors;
  struct Sheet factor_steps;  // If it has a count, each of those lines is multiplied by this sheet's.
  struct Sheet spectrum;      // The tangled side. `input` and `output` are then both in the output's memory.
  struct Stages down, across;
  int64_t items, per_block;
  int64_t columns;
  int32_t length;
  int32_t tile_lines;
  int32_t fine_factors;  // 0 for a pass without twiddles.
  int32_t filtered, input_chirped, output_chirped;
  int32_t tangle;
  int32_t stream;  // Whether the output should bypass the caches.

  int32_t burst;  // How many lines a line of butterflies asks for.
  // In the tables.
  int32_t row_twiddles;  // A line for each that a row transposes, in the order of the tiles.
  int32_t tangle_roots;
  int32_t chip_chirp, chip_response;  // For columns shorter than `down`; the response is scrambled.
};

#ifndef __OPENCL_VERSION__
}  // namespace troika::kernels::fft_lines
#endif
