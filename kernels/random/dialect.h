// What the generator says differently in CUDA, OpenCL C and C++.
//
// philox.h, integers.h, reals.h, pieces.h and runs.h are text that these share. OpenCL compiles it for one
// size of Real at a time; the others include it in a class template whose parameter is Real.
#ifdef __OPENCL_VERSION__

#define high_product mul_hi

#if REAL_BYTES == 8
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double Real;
typedef ulong Bits;
#define REAL(literal) literal
#else
typedef float Real;
typedef uint Bits;
#define REAL(literal) literal##f
#endif

#else
#pragma once
#include "kernels/common/portable.h"

#define REAL(literal) static_cast<Real>(literal)

#ifdef __CUDACC__
#define high_product __umul64hi
#else
#define INLINE static inline __attribute__((always_inline))
#endif

#endif

// For the loops within one piece, so that its words stay in registers and a loop over pieces can vectorise.
#if defined(__OPENCL_VERSION__) && __clang_major__ >= 11
#define UNROLL _Pragma("clang loop unroll(full)")
#elif defined(__OPENCL_VERSION__) || defined(__CUDACC__)
#define UNROLL _Pragma("unroll")
#else
#define UNROLL _Pragma("GCC unroll 16")
#endif
