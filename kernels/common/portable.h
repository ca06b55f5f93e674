// Lets a header serve C++, CUDA and OpenCL C alike. OpenCL has its share of this in prelude.cl, and gets such
// headers through troika_embed_opencl's AFTER, so they wrap their includes in `#ifndef __OPENCL_VERSION__`.
#pragma once

#ifdef __CUDACC_RTC__
typedef int int32_t;
typedef long int64_t;
typedef unsigned uint32_t;
typedef unsigned long uint64_t;
#else
#include <stdint.h>
#endif

// The address spaces of pointers, which only OpenCL has to name.
#define GLOBAL
#define SHARED

#ifdef __CUDACC__
#define PORTABLE_FUNCTION __device__ inline
#define INLINE static __device__ __forceinline__
#define SYNC_BLOCK __syncthreads
#define SYNC_BLOCK_AND_MEMORY __syncthreads
#define THREAD_INDEX threadIdx.x
#else
#define PORTABLE_FUNCTION inline
#endif
