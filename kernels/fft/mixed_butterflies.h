// Transforms in registers whose lengths have the factors 3, 5 and 7 too. Every radix and index is a constant
// once these are inlined and unrolled, so permutations cost nothing and roots become immediate operands.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/fft/butterflies.h"
#include "kernels/fft/dialect.h"
#include "kernels/fft/layout.h"
#endif

INLINE Complex conjugate(Complex z) { return make_complex(z.re, -z.im); }

INLINE Complex scaled(Complex z, Real factor) { return make_complex(z.re * factor, z.im * factor); }

INLINE Complex add_scaled(Complex sum, Complex z, Real factor) {
  return make_complex(fma(z.re, factor, sum.re), fma(z.im, factor, sum.im));
}

// exp(-2 pi i k / n), where n divides 7, 25 or 27 but not k.
INLINE Complex odd_root(int k, int n) {
  const Complex of_7[3] = {{REAL(0.62348980185873353053), REAL(-0.78183148246802980871)},
                           {REAL(-0.22252093395631440429), REAL(-0.97492791218182360702)},
                           {REAL(-0.90096886790241912624), REAL(-0.43388373911755812048)}};
  const Complex of_25[12] = {{REAL(0.96858316112863111949), REAL(-0.24868988716485478824)},
                             {REAL(0.87630668004386358731), REAL(-0.48175367410171527499)},
                             {REAL(0.72896862742141152315), REAL(-0.68454710592868867373)},
                             {REAL(0.53582679497899661827), REAL(-0.84432792550201507855)},
                             {REAL(0.30901699437494742410), REAL(-0.95105651629515357212)},
                             {REAL(0.06279051952931337608), REAL(-0.99802672842827156195)},
                             {REAL(-0.18738131458572463054), REAL(-0.98228725072868868109)},
                             {REAL(-0.42577929156507264886), REAL(-0.90482705246601952771)},
                             {REAL(-0.63742398974868971018), REAL(-0.77051324277578923080)},
                             {REAL(-0.80901699437494742410), REAL(-0.58778525229247312917)},
                             {REAL(-0.92977648588825140366), REAL(-0.36812455268467795916)},
                             {REAL(-0.99211470131447783105), REAL(-0.12533323356430424537)}};
  const Complex of_27[13] = {{REAL(0.97304487057982383883), REAL(-0.23061587074244017845)},
                             {REAL(0.89363264032341224819), REAL(-0.44879918020046217279)},
                             {REAL(0.76604444311897803520), REAL(-0.64278760968653932632)},
                             {REAL(0.59715859170278616485), REAL(-0.80212319275504378508)},
                             {REAL(0.39607976603915682370), REAL(-0.91821610688027401476)},
                             {REAL(0.17364817766693034885), REAL(-0.98480775301220805937)},
                             {REAL(-0.05814482891047582854), REAL(-0.99830815827126820805)},
                             {REAL(-0.28680323271109025310), REAL(-0.95798951231548887444)},
                             {REAL(-0.50000000000000000000), REAL(-0.86602540378443864676)},
                             {REAL(-0.68624163786873358573), REAL(-0.72737364157304869599)},
                             {REAL(-0.83548781141293641965), REAL(-0.54950897807080603526)},
                             {REAL(-0.93969262078590838405), REAL(-0.34202014332566873304)},
                             {REAL(-0.99323835774194298855), REAL(-0.11609291412523022968)}};
  const int whole = n == 7 ? 7 : n % 5 == 0 ? 25 : 27;
  const int ahead = k % n * (whole / n);
  const int nearer = (2 * ahead < whole ? ahead : whole - ahead) - 1;
  const Complex root = whole == 7 ? of_7[nearer] : whole == 25 ? of_25[nearer] : of_27[nearer];
  return 2 * ahead < whole ? root : conjugate(root);
}

// Of 3, 5 or 7 points. Outputs k and radix - k share the cosines of the mirrored points' sums, and the sines
// of their differences.
INLINE void prime_butterfly(int radix, Complex* v, int step) {
  const Complex first = v[0];
  Complex sums[3];
  Complex differences[3];
#pragma unroll
  for (int j = 1; j <= 3; ++j) {
    if (2 * j > radix) continue;
    sums[j - 1] = v[j * step];
    differences[j - 1] = v[(radix - j) * step];
    butterfly_2(sums + j - 1, differences + j - 1);
    v[0] = make_complex(v[0].re + sums[j - 1].re, v[0].im + sums[j - 1].im);
  }
#pragma unroll
  for (int k = 1; k <= 3; ++k) {
    if (2 * k > radix) continue;
    Complex even = add_scaled(first, sums[0], odd_root(k, radix).re);
    Complex odd = scaled(differences[0], -odd_root(k, radix).im);
#pragma unroll
    for (int j = 2; j <= 3; ++j) {
      if (2 * j > radix) continue;
      even = add_scaled(even, sums[j - 1], odd_root(j * k, radix).re);
      odd = add_scaled(odd, differences[j - 1], -odd_root(j * k, radix).im);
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

// Of 1 to 5, 7, 8, 9 or 16 points. At 9 and 16, `step` is 1.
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
  Complex matrix[FFT_LARGEST_RADIX];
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

// Of any smooth number of points up to FFT_LARGEST_RADIX.
INLINE void mixed_butterfly(int radix, Complex* v) {
  if (radix <= 5 || radix == 7 || radix == 8 || radix == 9 || radix == 16) {
    simple_butterfly(radix, v, 1);
  } else {
    const int rows = radix == 18 ? 2 : radix % 3 == 0 ? 3 : radix % 5 == 0 ? 5 : 7;
    compound_butterfly(rows, radix / rows, v);
  }
}
