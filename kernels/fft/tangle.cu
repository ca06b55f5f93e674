#include "kernels/fft/tangle.h"

#define FFT_TANGLE(NAME, REAL)                                                               \
  extern "C" __global__ void __launch_bounds__(share_threads)                                \
      NAME(TangleJob job, const REAL* input, REAL* output, const REAL* __restrict__ roots) { \
    for (int64_t share = blockIdx.x; share < job.shares; share += gridDim.x) {               \
      tangle_share(job, share, threadIdx.x, blockDim.x, input, output, roots);               \
    }                                                                                        \
  }

FFT_TANGLE(fft_tangle_f32, float)
FFT_TANGLE(fft_tangle_f64, double)
