// Lets one kernel's text serve CUDA, OpenCL and the CPU backend, so that the same thing is measured on each.
#ifndef __OPENCL_VERSION__
#pragma once
#include "model/probe/job.h"
#endif

#if defined(__OPENCL_VERSION__)

#if HAS_F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PROBE_KERNEL(name) \
  __kernel void name(struct ProbeJob job, GLOBAL const uint* restrict in, GLOBAL uint* restrict out)
#define BLOCK ((uint)get_group_id(0))
#define THREAD ((uint)get_local_id(0))
#define THREADS ((uint)get_local_size(0))
#define ATOMIC_ADD(place, value) atomic_add(place, value)

#elif defined(__CUDACC__)

#define PROBE_KERNEL(name) \
  extern "C" __global__ void name(ProbeJob job, const uint32_t* __restrict__ in, uint32_t* __restrict__ out)
#define BLOCK blockIdx.x
#define THREAD threadIdx.x
#define THREADS blockDim.x
#define ATOMIC_ADD(place, value) atomicAdd(place, value)

#else

#include <atomic>

struct ProbePlace {
  uint32_t block, thread, threads;
};

#define PROBE_KERNEL(name)                                                           \
  inline void name([[maybe_unused]] ProbePlace place, [[maybe_unused]] ProbeJob job, \
                   [[maybe_unused]] const uint32_t* __restrict in, uint32_t* __restrict out)
#define BLOCK place.block
#define THREAD place.thread
#define THREADS place.threads
#define ATOMIC_ADD(place, value) \
  std::atomic_ref<uint32_t>{*(place)}.fetch_add(value, std::memory_order_relaxed)

#endif

#define GRID_THREAD (BLOCK * THREADS + THREAD)
