// Single samples of an image of any type, for the kernels of CPUs and those of the FFT method.
//
// Functions on sums are templates in C++ and CUDA. In OpenCL the program's F64 says what a Sum is.
#ifdef __OPENCL_VERSION__
#if F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define Sum double
#else
#define Sum float
#endif
#define SUM_FUNCTION INLINE
#define ARRAY_MEMORY __global
#else
#pragma once
#include "kernels/common/portable.h"
#define SUM_FUNCTION      \
  template <typename Sum> \
  __attribute__((always_inline)) PORTABLE_FUNCTION
#define ARRAY_MEMORY
#endif

// Where an image lies in its buffer, in elements.
struct SampleLayout {
  int64_t offset, batch_stride, row_stride, pixel_stride;
  int64_t element_bytes;  // 1 is u8, 2 is u16, and more is the type of the sums.
};

// The arrays and sizes of a convolution, whichever way it is cut up.
struct ConvolveFrame {
  struct SampleLayout image, output;
  int64_t height, width, channels;
  int64_t rows, columns, above, left;  // The filter, as in Taps.
};

// As a Sum. `row` points to bytes.
#define SAMPLE_AT(bytes, row, element)                                        \
  ((bytes) == 1   ? (Sum)(row)[element]                                       \
   : (bytes) == 2 ? (Sum)((ARRAY_MEMORY const unsigned short*)(row))[element] \
                  : ((ARRAY_MEMORY const Sum*)(row))[element])

SUM_FUNCTION void write_sample(int64_t bytes, Sum sample, ARRAY_MEMORY unsigned char* row, int64_t element) {
  if (bytes > 2) {
    ((ARRAY_MEMORY Sum*)row)[element] = sample;
    return;
  }
  const float largest = bytes == 1 ? 0xFF : 0xFFFF;
  const float positive = sample > 0 ? (float)sample : 0;
  const int rounded = (int)((positive < largest ? positive : largest) + 0x1p23F);  // Its last place is 1.
  if (bytes == 1) {
    row[element] = (unsigned char)rounded;
  } else {
    ((ARRAY_MEMORY unsigned short*)row)[element] = (unsigned short)rounded;
  }
}
