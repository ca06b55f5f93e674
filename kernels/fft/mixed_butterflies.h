// Transforms in registers whose lengths have odd factors too. Every radix and index is a constant once these
// are inlined and unrolled, so permutations cost nothing.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/fft/layout.h"
#include "kernels/fft/odd_roots.h"
#endif

#ifdef FFT_LAYOUT
#define MOST_POINTS FFT_LARGEST_RADIX
#else
#define MOST_POINTS FFT_LARGEST_GENERAL_RADIX
#endif

INLINE Complex scaled(Complex z, Real factor) { return make_complex(z.re * factor, z.im * factor); }

INLINE Complex add_scaled(Complex sum, Complex z, Real factor) {
  return make_complex(fma(z.re, factor, sum.re), fma(z.im, factor, sum.im));
}

// Of an odd prime number of points. Outputs k and radix - k share the cosines of the mirrored points' sums,
// and the sines of their differences.
INLINE void prime_butterfly(int radix, Complex* v, int step) {
  const Complex first = v[0];
  Complex roots[MOST_POINTS];
  Complex sums[MOST_POINTS / 2];
  Complex differences[MOST_POINTS / 2];
  UNROLL
  for (int j = 1; j <= radix / 2; ++j) {
    roots[j] = prime_root(j, radix);
    roots[radix - j] = conjugate(roots[j]);
    sums[j - 1] = v[j * step];
    differences[j - 1] = v[(radix - j) * step];
    butterfly_2(sums + j - 1, differences + j - 1);
    v[0] = make_complex(v[0].re + sums[j - 1].re, v[0].im + sums[j - 1].im);
  }
  UNROLL
  for (int k = 1; k <= radix / 2; ++k) {
    Complex even = add_scaled(first, sums[0], roots[k].re);
    Complex odd = scaled(differences[0], -roots[k].im);
    UNROLL
    for (int j = 2; j <= radix / 2; ++j) {
      even = add_scaled(even, sums[j - 1], roots[j * k % radix].re);
      odd = add_scaled(odd, differences[j - 1], -roots[j * k % radix].im);
    }
    v[k * step] = even;
    v[(radix - k) * step] = times_minus_i(odd);
    butterfly_2(v + k * step, v + (radix - k) * step);
  }
}

// As a 3x3 matrix, in the manner of butterfly_16.
INLINE void butterfly_9(Complex* v) {
#pragma unroll
  for (int column = 0; column < 3; ++column) prime_butterfly(3, v + column, 3);
  v[4] = times(v[4], odd_root(1, 9));
  v[5] = times(v[5], odd_root(2, 9));
  v[7] = times(v[7], odd_root(2, 9));
  v[8] = times(v[8], odd_root(4, 9));
#pragma unroll
  for (int row = 0; row < 3; ++row) prime_butterfly(3, v + 3 * row, 1);
  exchange(v + 1, v + 3);
  exchange(v + 2, v + 6);
  exchange(v + 5, v + 7);
}

// Of a prime number of points, or 1, 4, 8, 9 or 16. At 9 and 16, `step` is 1.
INLINE void simple_butterfly(int radix, Complex* v, int step) {
  if (radix == 9) {
    butterfly_9(v);
  } else if (radix % 2 == 0) {
    butterfly(radix, v, step);
  } else if (radix > 1) {
    prime_butterfly(radix, v, step);
  }
}

// As a matrix. Where its sides have no common factor, Good's order of the points leaves nothing to turn
// between the columns' transforms and the rows'.
INLINE void compound_butterfly(int rows, int columns, Complex* v) {
  const int radix = rows * columns;
  const bool coprime = columns % rows != 0;
  Complex matrix[MOST_POINTS];
  UNROLL
  for (int i = 0; i < radix; ++i)
    matrix[i] = v[coprime ? (i / columns * columns + i % columns * rows) % radix : i];
  UNROLL
  for (int column = 0; column < columns; ++column) simple_butterfly(rows, matrix + column, columns);
  UNROLL
  for (int i = 0; i < radix; ++i) {
    const int turns = coprime ? 0 : i / columns * (i % columns);
    if (turns != 0) matrix[i] = times(matrix[i], odd_root(turns, radix));
  }
  UNROLL
  for (int row = 0; row < rows; ++row) simple_butterfly(columns, matrix + row * columns, 1);
  UNROLL
  for (int k = 0; k < radix; ++k) v[k] = matrix[k % rows * columns + (coprime ? k % columns : k / rows)];
}

// Of any number of points up to FFT_LARGEST_RADIX, but 30.
INLINE void mixed_butterfly(int radix, Complex* v) {
  const int rows = radix == 18 || radix == 22 || radix == 26 ? 2
                   : radix % 3 == 0                          ? 3
                   : radix % 5 == 0                          ? 5
                   : radix % 7 == 0                          ? 7
                                                             : radix;
  if (rows == radix || radix == 9) {
    simple_butterfly(radix, v, 1);
  } else {
    compound_butterfly(rows, radix / rows, v);
  }
}
