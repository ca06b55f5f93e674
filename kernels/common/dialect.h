// What CUDA, OpenCL C and C++ say differently, for kernels whose text they share. OpenCL compiles such a text
// for one type at a time; the others include it in a class template.
#ifdef __OPENCL_VERSION__

#define BLOCK_INDEX ((long)get_group_id(0))
#define GRID_BLOCKS ((long)get_num_groups(0))
#define BLOCK_THREADS ((int)get_local_size(0))
#define ATOMIC_ADD atomic_add

#else
#pragma once
#include <type_traits>

#include "kernels/common/portable.h"

#ifdef __CUDACC__
#define BLOCK_INDEX ((int64_t)blockIdx.x)
#define GRID_BLOCKS ((int64_t)gridDim.x)
#define BLOCK_THREADS ((int)blockDim.x)
#define ATOMIC_ADD atomicAdd
#else
// Without optimisation, constant arguments would fold nothing away, and inlining would only bloat the code.
#ifdef __OPTIMIZE__
#define INLINE static inline __attribute__((always_inline))
#else
#define INLINE static inline
#endif
#define ATOMIC_ADD(place, value) __atomic_fetch_add(place, value, __ATOMIC_RELAXED)
#endif

#endif

#if defined(__OPENCL_VERSION__) || defined(__CUDACC__)
#define UNROLL _Pragma("unroll")
#else
#define UNROLL _Pragma("GCC unroll 16")
#endif
