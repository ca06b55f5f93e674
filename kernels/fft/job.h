// The GPU kernels' argument and geometry, alike for the host, CUDA and OpenCL. pass.hpp says what a pass
// does.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/portable.h"
#endif

// How many points of a transform one thread holds, which is also the largest butterfly.
#define FFT_POINTS(length) ((length) <= 16 ? (length) : (length) <= 64 ? 8 : 16)
// The room in shared memory of each of a block's `count` transforms. A gap after every FFT_POINTS values
// keeps the threads of one transform on different banks. Sixteen threads are served at once, so where those
// are from fewer transforms, each transform starts its share of the banks further on.
#define FFT_PITCH(length, count)                \
  (((length) + (length) / FFT_POINTS(length)) | \
   ((length) >= 256 && (count) <= 8 ? ((count) == 8 ? 2 : 4) : 1))

struct FftJob {
  int64_t input_offset;
  int64_t output_offset;
  int64_t transforms;  // Over all slabs.
  int64_t columns;     // In one slab.
  int64_t inner;
  int64_t done;
  int32_t low_bits;  // Of the SplitRoots for done * length.
  // An inverse is the conjugate of the forward transform of the conjugate, so these two make one.
  float imaginary_sign;
  float scale;
};

// The points of a block of stockham_pair.cu, by the length of the first pass: 8 or 16 columns.
#define FFT_PAIR_TILE(length) ((length) <= 256 ? 4096 : 8192)

struct FftSlabs {
  int64_t offset;
  int64_t stride;
};

// Two passes in one launch, which has two blocks for each tile of the data.
struct FftPairJob {
  struct FftSlabs input;
  struct FftSlabs middle;
  struct FftSlabs output;
  uint32_t lead;  // Of the first pass, in tiles: at least a slab's, and at most all.
  int32_t low_bits;
  float imaginary_sign;
  float scale;
};
