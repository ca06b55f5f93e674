// What the mixed-radix kernel says differently in CUDA and in OpenCL C, and in its two forms.
//
// The general form gets its FftLayout as an argument. The specialized form is compiled for one pass, and has
// these defined before this file: FFT_LAYOUT, the numbers of its FftLayout; and FFT_VISITS.
#ifdef __OPENCL_VERSION__
#define BLOCK_INDEX ((ulong)get_group_id(0))
#else
#pragma once
#include "kernels/common/portable.h"
#define BLOCK_INDEX ((uint64_t)blockIdx.x)
#endif

// For a loop whose count is a constant only once its function is inlined. Given a plain `unroll`, recent
// clang unrolls it in part before that, and its arrays then stay in memory.
#if defined(__OPENCL_VERSION__) && __clang_major__ >= 11
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("unroll")
#endif

// A loop over the points of a butterfly, unrolled so that they stay in registers. The general form goes on to
// its largest radix with points that touch no memory, since branches would keep its loads from overlapping.
// PoCL would take too long to compile that.
#ifdef FFT_LAYOUT
#define FOR_EACH_POINT(r, radix) UNROLL for (uint32_t r = 0; r < (radix); ++r)
#elif defined(POCL_DEVICE_ADDRESS_BITS)
#define FOR_EACH_POINT(r, radix) \
  _Pragma("clang loop unroll(disable) vectorize(disable)") for (uint32_t r = 0; r < (radix); ++r)
#else
#define FOR_EACH_POINT(r, radix) UNROLL for (uint32_t r = 0; r < FFT_LARGEST_GENERAL_RADIX; ++r)
#endif
