#include "kernels/fft/chirp.h"

#define FFT_CHIRP(NAME, REAL)                                                                          \
  extern "C" __global__ void __launch_bounds__(share_threads)                                          \
      NAME(ChirpJob job, const REAL* __restrict__ roots, REAL* chirp, REAL* weighted, REAL* wrapped) { \
    for (int64_t share = blockIdx.x; share < job.shares; share += gridDim.x) {                         \
      chirp_share(job, share, threadIdx.x, blockDim.x, roots, chirp, weighted, wrapped);               \
    }                                                                                                  \
  }

FFT_CHIRP(fft_chirp_f32, float)
FFT_CHIRP(fft_chirp_f64, double)
