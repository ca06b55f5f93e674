// The GPU kernels' argument, laid out alike for the host, CUDA and OpenCL.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/portable.h"
#endif

// A matrix as lines of adjacent elements.
struct MatmulLines {
  int64_t offset;
  int64_t stride;   // From line to line.
  int64_t aligned;  // Whether every line starts on a 16-byte boundary.
};

struct MatmulJob {
  struct MatmulLines a;
  struct MatmulLines b;
  struct MatmulLines c;
  int64_t m;
  int64_t n;
  int64_t k;
  float alpha;
  float beta;
};
