// Opens the kernels that are written once for all backends and precisions. Their work is cut into shares, and
// a block takes one, or several where the grid was capped.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/portable.h"
#define SHARE_MEMORY
#define FOR_EACH_PRECISION template <typename Real>
#else
#define SHARE_MEMORY __global
#define FOR_EACH_PRECISION
#if WIDE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double Real;
#else
typedef float Real;
#endif
#endif

enum { share_span = 2048, share_threads = 256 };  // The items of a share, and a GPU's threads for them.
