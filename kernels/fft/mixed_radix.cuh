// CUDA's entry to mixed_radix.h. The build compiles its general form, and NVRTC the specialized one, for
// which the host also defines THREADS, and BLOCKS: how many a multiprocessor's registers are to hold.
#pragma once

#include "kernels/fft/mixed_radix.h"

#ifdef FFT_LAYOUT
#define BOUNDS __launch_bounds__(THREADS, BLOCKS)
#else
#define BOUNDS __launch_bounds__(FFT_GENERAL_THREADS)
#endif

extern "C" __global__ void BOUNDS fft_mixed_radix(
#ifndef FFT_LAYOUT
    const __grid_constant__ FftLayout layout,
#endif
    const FftPlaces places, const Pair* input, Pair* output, const Pair* __restrict__ response,
    const Pair* __restrict__ chirp, const Pair* __restrict__ tables, const Pair* __restrict__ roots) {
#ifdef FFT_LAYOUT
  const FftLayout layout = {FFT_LAYOUT};
#endif
  extern __shared__ Pair slots[];
  const Memory memory = {places, input, output, response, chirp, tables, roots, slots};
  run_pass(&layout, &memory);
}
