// The arguments and geometry of the reproducible kernels for GPUs, alike for the host, CUDA and OpenCL.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/portable.h"
#endif

// Where a value lies in shared memory. A gap after every 16 keeps the stores of a first group, which are a
// radix apart, on different banks.
#define FFT_SLOT(index) ((index) + (index) / 16)

// A thread of gpu_rows.h holds 16 points. Its blocks are small, so that while some trade points, others load
// and store.
#define FFT_ROWS_THREADS(length) ((length) <= 2048 ? 128 : (length) / 16)
// The most in a block of gpu_tiles.h.
#define FFT_TILE_THREADS 256

struct FftRowsJob {
  int64_t input_offset, input_stride;
  int64_t output_offset, output_stride;
  int64_t rows;
  int32_t input_sign, output_sign;  // Of the imaginary parts.
};

// An FftPlace without its buffer.
struct FftTilePlace {
  int64_t offset, slab_stride, point_stride, lane_stride;
};

// An FftSide, counted in points of one lane.
struct FftTileSide {
  int64_t run, count;
  int32_t is_real, is_hermitian, is_chirped;
  int32_t sign;
};

struct FftTileJob {
  struct FftTilePlace input_place, output_place, response_place;
  struct FftTileSide input, output;
  int64_t all_columns;  // Over all slabs.
  int64_t columns, lanes, done;
  uint64_t groups;  // As groups_of packs them.
  uint32_t length;
  uint32_t width_bits, thread_bits;  // A block has 2^width_bits columns and 2^thread_bits threads.
  uint32_t is_filtered;
};
