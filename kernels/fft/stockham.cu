// The kernels that do one pass of stockham.cuh.
#include "kernels/fft/stockham.cuh"

#define FFT_ROWS(LENGTH, THREADS)                                                                      \
  extern "C" __global__ void __launch_bounds__(THREADS)                                                \
      fft_rows_##LENGTH(const FftJob job, const Complex* input, Complex* output,                       \
                        const Complex* __restrict__ twiddles, const Complex* __restrict__ /*roots*/) { \
    transform_rows<LENGTH>(job, input, output, twiddles);                                              \
  }
#define FFT_ROWS_AND_COLUMNS(LENGTH)                                                                  \
  FFT_ROWS(LENGTH, 256)                                                                               \
  extern "C" __global__ void __launch_bounds__(1024)                                                  \
      fft_columns_##LENGTH(const FftJob job, const Complex* input, Complex* output,                   \
                           const Complex* __restrict__ twiddles, const Complex* __restrict__ roots) { \
    transform_columns<LENGTH>(job, blockIdx.x, input, output, twiddles, roots);                       \
  }

FFT_ROWS_AND_COLUMNS(2)
FFT_ROWS_AND_COLUMNS(4)
FFT_ROWS_AND_COLUMNS(8)
FFT_ROWS_AND_COLUMNS(16)
FFT_ROWS_AND_COLUMNS(32)
FFT_ROWS_AND_COLUMNS(64)
FFT_ROWS_AND_COLUMNS(128)
FFT_ROWS_AND_COLUMNS(256)
FFT_ROWS_AND_COLUMNS(512)
FFT_ROWS_AND_COLUMNS(1024)
FFT_ROWS_AND_COLUMNS(2048)
FFT_ROWS_AND_COLUMNS(4096)
FFT_ROWS(8192, 512)
FFT_ROWS(16384, 1024)
