// The CUDA entry points of dense.h and separable.h. The including file defines F64, and TYPED to name them.
#pragma once

#include "kernels/convolve/dense.h"
#include "kernels/convolve/separable.h"

extern __shared__ __align__(16) int64_t shared_memory[];

extern "C" __global__ void __launch_bounds__(dense_threads, 4)
    TYPED(convolve_dense)(const TileJob job, const Real border_value, const Real* __restrict__ taps,
                          const uint8_t* __restrict__ image, uint8_t* __restrict__ output) {
  convolve_dense_tile(&job, short_batch, false, border_value, taps, image, output, shared_memory, blockIdx.x,
                      threadIdx.x);
}

extern "C" __global__ void __launch_bounds__(dense_threads, 4)
    TYPED(convolve_ordered)(const TileJob job, const Real border_value, const Real* __restrict__ taps,
                            const uint8_t* __restrict__ image, uint8_t* __restrict__ output) {
  convolve_dense_tile(&job, long_batch, true, border_value, taps, image, output, shared_memory, blockIdx.x,
                      threadIdx.x);
}

// The bound is on the threads that share a multiprocessor's registers, and so is above any block's size. In
// f32 a fifth block of 128 hides more latency than its registers would; in f64 it would make them spill.
extern "C" __global__ void __launch_bounds__((F64 ? 4 : 5) * 128, 1)
    TYPED(convolve_separable)(const TileJob job, const Real border_value, const Real* __restrict__ taps,
                              const uint8_t* __restrict__ image, uint8_t* __restrict__ output) {
  convolve_separable_tile(&job, border_value, taps, image, output, shared_memory, blockIdx.x, threadIdx.x,
                          blockDim.x);
}
