// What stages.h stands on, for GPUs: the operations of ../cpu_lines.h, with one number for a vector.
//
// Defined before this file: F64, as 1 for double precision.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/fft/dialect.h"
#endif

#if F64
#ifdef __OPENCL_VERSION__
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef double Real;
#else
typedef float Real;
#endif
typedef Real Vector;

typedef struct {
  Real re, im;
} Complex;

// A complex value in memory, which moves in one access.
#if F64
typedef double2 Pair;
#else
typedef float2 Pair;
#endif

INLINE Real splat(Real value) { return value; }
INLINE Real plus_product(Real a, Real b, Real c) { return fma(b, c, a); }

INLINE Complex complex_of(Real re, Real im) {
  const Complex z = {re, im};
  return z;
}

INLINE Complex from_pair(Pair pair) { return complex_of(pair.x, pair.y); }

INLINE Pair to_pair(Complex z) {
  const Pair pair = {z.re, z.im};
  return pair;
}

INLINE Complex plus(Complex a, Complex b) { return complex_of(a.re + b.re, a.im + b.im); }

INLINE Complex times(Complex a, Complex b) {
  return complex_of(fma(-a.im, b.im, a.re * b.re), fma(a.im, b.re, a.re * b.im));
}

// The conjugate if `sign` is -1.
INLINE Complex with_sign(Complex z, Real sign) { return complex_of(z.re, z.im * sign); }
