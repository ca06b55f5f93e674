// The last step of a complex matmul, once for all backends: c = alpha * product + beta * c, where the product
// lies in two real planes and c is any view. A worker takes `share` elements that follow each other in the
// planes: one on a GPU, so that neighbours touch neighbouring addresses, and thousands on a CPU.
#ifdef __OPENCL_VERSION__
#define ARRAY_OF __global
#define FOR_ANY_REAL
#if REAL_BITS == 64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double Real;
#else
typedef float Real;
#endif
#else
#pragma once
#include "kernels/common/portable.h"
#define ARRAY_OF
#define FOR_ANY_REAL template <typename Real>
#endif

// Strides and offsets count real numbers, of which an element of c has two.
struct CombineAxis {
  int64_t extent;
  int64_t plane_stride;
  int64_t c_stride;
};

enum { combine_axes = 8 };

struct CombineJob {
  struct CombineAxis axes[combine_axes];  // Innermost first. Unused ones have extent 1.
  int64_t c_offset;
  int64_t elements;
  int64_t share;
};

// x * p + y * q, without a term whose factor is 0, so that an infinite p or q there makes no NaN.
FOR_ANY_REAL PORTABLE_FUNCTION Real weigh(Real x, Real p, Real y, Real q) {
  if (y == 0) return x * p;
  return x == 0 ? y * q : x * p + y * q;
}

// Does the work of the worker whose share starts at element `first`.
FOR_ANY_REAL PORTABLE_FUNCTION void combine_share(struct CombineJob job, int64_t first, Real alpha_real,
                                                  Real alpha_imag, Real beta_real, Real beta_imag,
                                                  ARRAY_OF const Real* reals, ARRAY_OF const Real* imags,
                                                  ARRAY_OF Real* c) {
  const bool reads_planes = alpha_real != 0 || alpha_imag != 0;
  const bool reads_c = beta_real != 0 || beta_imag != 0;
  const int64_t end = first + job.share < job.elements ? first + job.share : job.elements;
  for (int64_t element = first; element < end;) {
    int64_t from = 0;
    int64_t to = job.c_offset;
    int64_t rest = element;
    for (int axis = 0; axis < combine_axes; ++axis) {
      if (job.axes[axis].extent == 1) continue;
      const int64_t index = rest % job.axes[axis].extent;
      rest /= job.axes[axis].extent;
      from += index * job.axes[axis].plane_stride;
      to += index * job.axes[axis].c_stride;
    }

    const struct CombineAxis row = job.axes[0];
    const int64_t row_end = (element / row.extent + 1) * row.extent;
    for (; element < row_end && element < end; ++element, from += row.plane_stride, to += row.c_stride) {
      Real real = 0;
      Real imag = 0;
      if (reads_planes) {
        real = weigh(alpha_real, reals[from], -alpha_imag, imags[from]);
        imag = weigh(alpha_real, imags[from], alpha_imag, reals[from]);
      }
      if (reads_c) {
        real += weigh(beta_real, c[to], -beta_imag, c[to + 1]);
        imag += weigh(beta_real, c[to + 1], beta_imag, c[to]);
      }
      c[to] = real;
      c[to + 1] = imag;
    }
  }
}
