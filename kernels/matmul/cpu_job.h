// The argument of the OpenCL kernels for CPUs.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/portable.h"
#endif

// Matrices without their buffer, in elements.
struct CpuLayout {
  int64_t offset;
  int64_t row_stride;
  int64_t column_stride;
  int64_t batch_stride;
};

struct CpuMatmulJob {
  struct CpuLayout a;
  struct CpuLayout b;
  struct CpuLayout c;
  int64_t m;
  int64_t n;
  int64_t k;
  // Each matrix of c is cut into pieces, which are numbered across, then down, then along the batch.
  int64_t pieces_across;
  int64_t pieces_down;
  int64_t pieces;
  int32_t piece_rows;
  int32_t piece_columns;
  int32_t a_in_strips;
  int32_t c_is_wide;  // Whether c has the sum's type.
};
