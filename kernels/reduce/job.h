// The GPU kernels' argument and geometry, alike for the host, CUDA and OpenCL.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/portable.h"
#endif

enum {
  reduce_threads = 256,
  reduce_loads = 4,  // Of 16 bytes, that a thread has in flight.
  reduce_tile = reduce_threads * reduce_loads * 4,
};

// Block b reduces the elements [b * span, (b + 1) * span) below `count` into output element b.
struct ReduceJob {
  int64_t input_offset;
  int64_t output_offset;
  int64_t count;
  int64_t span;     // Whole tiles.
  int64_t aligned;  // Whether the input starts on a 16-byte boundary.
};
