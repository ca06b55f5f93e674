// Small transforms in registers, for CUDA and OpenCL GPUs. Each works in place, in natural order.
//
// Defined before this file: F64, as 1 for double precision.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/portable.h"
#endif

#if F64
#ifdef __OPENCL_VERSION__
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef double Real;
#define REAL(digits) digits
#else
typedef float Real;
#define REAL(digits) digits##f
#endif

typedef struct __attribute__((aligned(2 * sizeof(Real)))) {
  Real re;
  Real im;
} Complex;

PORTABLE_FUNCTION Complex make_complex(Real re, Real im) {
  const Complex z = {re, im};
  return z;
}

PORTABLE_FUNCTION Complex times(Complex z, Complex w) {
  return make_complex(fma(z.re, w.re, -(z.im * w.im)), fma(z.re, w.im, z.im * w.re));
}

PORTABLE_FUNCTION Complex times_minus_i(Complex z) { return make_complex(z.im, -z.re); }

// Times exp(-2 pi i / 8).
PORTABLE_FUNCTION Complex times_eighth(Complex z) {
  const Real root_half = REAL(0.70710678118654752);
  return make_complex((z.re + z.im) * root_half, (z.im - z.re) * root_half);
}

PORTABLE_FUNCTION void butterfly_2(Complex* a, Complex* b) {
  const Complex first = *a;
  *a = make_complex(first.re + b->re, first.im + b->im);
  *b = make_complex(first.re - b->re, first.im - b->im);
}

PORTABLE_FUNCTION void exchange(Complex* a, Complex* b) {
  const Complex first = *a;
  *a = *b;
  *b = first;
}

// Of v[0], v[step], v[2 * step] and v[3 * step].
PORTABLE_FUNCTION void butterfly_4(Complex* v, int step) {
  butterfly_2(v, v + 2 * step);
  butterfly_2(v + step, v + 3 * step);
  v[3 * step] = times_minus_i(v[3 * step]);
  butterfly_2(v, v + step);
  butterfly_2(v + 2 * step, v + 3 * step);
  exchange(v + step, v + 2 * step);
}

PORTABLE_FUNCTION void butterfly_8(Complex* v, int step) {
  butterfly_4(v, 2 * step);
  butterfly_4(v + step, 2 * step);
  Complex even[4] = {v[0], v[2 * step], v[4 * step], v[6 * step]};
  Complex odd[4] = {v[step], times_eighth(v[3 * step]), times_minus_i(v[5 * step]),
                    times_minus_i(times_eighth(v[7 * step]))};
#pragma unroll
  for (int k = 0; k < 4; ++k) {
    butterfly_2(even + k, odd + k);
    v[k * step] = even[k];
    v[(k + 4) * step] = odd[k];
  }
}

// As a 4x4 matrix: transform the columns, turn entry (r, c) by r * c sixteenths, transform the rows,
// transpose.
PORTABLE_FUNCTION void butterfly_16(Complex* v) {
  const Real cosine = REAL(0.92387953251128676);
  const Real sine = REAL(0.38268343236508977);
#pragma unroll
  for (int column = 0; column < 4; ++column) butterfly_4(v + column, 4);
  v[5] = times(v[5], make_complex(cosine, -sine));
  v[6] = times_eighth(v[6]);
  v[7] = times(v[7], make_complex(sine, -cosine));
  v[9] = times_eighth(v[9]);
  v[10] = times_minus_i(v[10]);
  v[11] = times_minus_i(times_eighth(v[11]));
  v[13] = times(v[13], make_complex(sine, -cosine));
  v[14] = times_minus_i(times_eighth(v[14]));
  v[15] = times(v[15], make_complex(-cosine, sine));
#pragma unroll
  for (int row = 0; row < 4; ++row) butterfly_4(v + 4 * row, 1);
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    if (i / 4 < i % 4) exchange(v + i, v + i % 4 * 4 + i / 4);
  }
}

// `radix` is a constant wherever this is called. At 16, `step` is 1.
PORTABLE_FUNCTION void butterfly(int radix, Complex* v, int step) {
  if (radix == 2) butterfly_2(v, v + step);
  if (radix == 4) butterfly_4(v, step);
  if (radix == 8) butterfly_8(v, step);
  if (radix == 16) butterfly_16(v);
}
