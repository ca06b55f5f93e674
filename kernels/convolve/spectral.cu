// A thread is a worker of spectral_steps.h, or several where the grid was capped.
#include "kernels/convolve/spectral_steps.h"

#define SPECTRAL_KERNEL(NAME, Sum)                                                                       \
  extern "C" __global__ void __launch_bounds__(256, 2)                                                   \
      NAME(const SpectralJob job, int step, int rows_each, Sum border_value, const unsigned char* image, \
           unsigned char* output, const Sum* taps, Sum* pixels, Sum* sums, unsigned char* marks,         \
           TileFindings* findings) {                                                                     \
    run_step(&job, step, rows_each, int64_t{blockIdx.x} * blockDim.x + threadIdx.x,                      \
             int64_t{gridDim.x} * blockDim.x, border_value, image, output, taps, pixels, sums, marks,    \
             findings);                                                                                  \
  }

SPECTRAL_KERNEL(convolve_spectral_f32, float)
SPECTRAL_KERNEL(convolve_spectral_f64, double)
