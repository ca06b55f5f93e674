// The GPU kernels' argument and geometry, alike for the host, CUDA and OpenCL.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/reduce/layout.h"
#endif

// What a kernel computes. These choose code in the preprocessor, so they are macros.
#define FOLD_SUM 0  // Sum, and mean of floating values.
#define FOLD_DOT 1
#define FOLD_SELECT 2  // Minimum, maximum and their indices.
#define FOLD_VARIANCE 3
#define FOLD_NORM 4      // Of floating values.
#define FOLD_REAL_SUM 5  // Mean and norm of integers.

// What its elements are. Signed and unsigned integers share kernels, and so do f16 and bf16.
#define ENCODING_INTEGER 0
#define ENCODING_HALF 1
#define ENCODING_REAL 2
#define ENCODING_COMPLEX 3

// How many quads of four neighbouring values a thread loads at once: 64 bytes, but no more than 16 values.
#define REDUCE_QUADS(element_bytes) ((element_bytes) <= 4 ? 4 : 16 / (element_bytes))

// How many states it loads at once. Those of sums are small.
#define REDUCE_STATES_AT_ONCE(fold) ((fold) == FOLD_SUM ? 8 : 4)

#define REDUCE_MAX_STATE_BYTES(fold) ((fold) == FOLD_VARIANCE ? 32 : 16)

enum {
  reduce_thread_bits = 8,
  reduce_threads = 1 << reduce_thread_bits,
};

// A block takes one slice of each of a group of lines. 2^lane_bits threads, its lanes, share a line's slice.
struct ReduceJob {
  struct ReduceLayout layout;
  int64_t slice_length;  // Whole tiles.
  int64_t divisor;
  // Where the state of a slice goes, if it is not a result yet. Joined lines leave one state a block.
  int64_t state_line_step;
  int64_t state_slice_step;
  uint64_t sign_bit;  // Of an integer that is to be sign-extended, else 0.
  // Makes the wanted extreme the largest: integers are xored with it, and floating values negated unless it
  // is 0. Complex values are conjugated instead.
  uint64_t turn;
  uint32_t groups;
  uint32_t slices;
  int32_t lane_bits;
  int32_t by_columns;  // Whether neighbouring threads and blocks take neighbouring lines, not parts of one.
  int32_t
      last_merges;  // Whether the last block of a group to write its states merges them all. Only CUDA can.
  int32_t aligned;  // Whether a quad is one vector in memory.
  int32_t has_short_lines;  // Whether reduce_short_lines does the job, and the shares above are unused.
  int32_t reads_states;
  int32_t writes_states;
  int32_t wants_index;
  int32_t wants_norm;
  int32_t wants_f32;
  int32_t wants_unsigned_zero;
  int32_t is_bf16;
};
