// What the sort's kernels say differently in CUDA and in OpenCL C. SORT_NVIDIA tells whether they may use
// PTX.
#ifdef __OPENCL_VERSION__
#define BLOCK_INDEX ((uint)get_group_id(0))
#define ATOMIC_ADD atomic_add
#define COUNT_BITS popcount
#else
#pragma once
#include "kernels/common/portable.h"
#define SORT_NVIDIA 1
#define BLOCK_INDEX blockIdx.x
#define ATOMIC_ADD atomicAdd
#define COUNT_BITS __popc
#endif

// A warp is 32 neighbouring threads. Only NVIDIA's can wait for each other without the rest of their block.
#if SORT_NVIDIA
#define SYNC_WARP() __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory")
#else
#define SYNC_WARP SYNC_BLOCK
#endif

// Unrolled loops keep their arrays in registers. PoCL would take too long to compile them.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define UNROLL _Pragma("clang loop unroll(disable) vectorize(disable)")
#define UNROLL_BY_8 UNROLL
#else
#define UNROLL _Pragma("unroll")
#define UNROLL_BY_8 _Pragma("unroll 8")
#endif
