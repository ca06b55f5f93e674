// The GPU kernels' argument and geometry, alike for the host, CUDA and OpenCL. pass.hpp says what a pass
// does.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/portable.h"
#endif

// How many points of a transform one thread holds, which is also the largest butterfly.
#define FFT_POINTS(length) ((length) <= 16 ? (length) : (length) <= 64 ? 8 : 16)
// A transform's room in shared memory. A gap after every FFT_POINTS values keeps the threads of one transform
// on different banks, and the odd total keeps neighbouring transforms so.
#define FFT_PITCH(length) (((length) + (length) / FFT_POINTS(length)) | 1)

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
