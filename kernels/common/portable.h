// Lets a header serve C++, CUDA and OpenCL C alike. OpenCL has its share of this in prelude.cl, and gets such
// headers through troika_embed_opencl's AFTER, so they wrap their includes in `#ifndef __OPENCL_VERSION__`.
#pragma once

#include <stdint.h>

#ifdef __CUDACC__
#define PORTABLE_FUNCTION __device__ inline
#else
#define PORTABLE_FUNCTION inline
#endif
