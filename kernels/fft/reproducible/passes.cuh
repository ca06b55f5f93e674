// CUDA's entries to gpu_rows.h and gpu_tiles.h.
#pragma once

#include "kernels/fft/reproducible/gpu_job.h"
#include "kernels/fft/reproducible/gpu_values.h"
#include "kernels/fft/reproducible/stages.h"
//
#include "kernels/fft/reproducible/gpu_rows.h"
#include "kernels/fft/reproducible/gpu_tiles.h"

extern __shared__ Pair shared_slots[];

#define FFT_ROWS(LENGTH)                                                                    \
  extern "C" __global__ void __launch_bounds__(FFT_ROWS_THREADS(LENGTH))                    \
      fft_reproducible_rows_##LENGTH(const FftRowsJob job, const Pair* input, Pair* output, \
                                     const Pair* __restrict__ twiddles, Real scale) {       \
    transform_rows(LENGTH, job, input, output, twiddles, scale, shared_slots);              \
  }

FFT_ROWS(256)
FFT_ROWS(512)
FFT_ROWS(1024)
FFT_ROWS(2048)
FFT_ROWS(4096)

extern "C" __global__ void __launch_bounds__(FFT_TILE_THREADS)
    fft_reproducible_tiles(const FftTileJob job, const Pair* input, Pair* output,
                           const Pair* __restrict__ response, const Pair* __restrict__ chirp,
                           const Pair* __restrict__ twiddles, Real scale) {
  transform_tile(&job, input, output, response, chirp, twiddles, scale, shared_slots);
}
