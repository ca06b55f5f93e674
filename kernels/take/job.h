// What the host tells the kernels of every backend, beside a walk through the output, the input and the
// indices. That walk stays at the start of the input's indexed axis.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/portable.h"
#endif

enum { take_fills, take_wraps, take_clips };

struct TakeJob {
  int64_t length;    // Of the indexed axis.
  int64_t stride;    // In bytes.
  uint64_t fill[2];  // 16 bytes of the fill value, over and over.
  int32_t mode;
  int32_t is_unsigned;
};
