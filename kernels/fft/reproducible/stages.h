// All the arithmetic of a reproducible transform's stages, in the subset that C++, CUDA and OpenCL C share.
// It stands on Complex and its few operations, from gpu_values.h or ../cpu_lines.h.
//
// A group is a run of stages of one prime that is done in registers. Its radix is their product. `radix`,
// `prime`, `done` and `step` are constants wherever these are called.

// Runs CALL(radix, prime) for the group of this radix.
#define WITH_GROUP(radix, CALL) \
  switch (radix) {              \
    case 2: CALL(2, 2); break;  \
    case 4: CALL(4, 2); break;  \
    case 8: CALL(8, 2); break;  \
    case 3: CALL(3, 3); break;  \
    case 9: CALL(9, 3); break;  \
    case 5: CALL(5, 5); break;  \
    default: CALL(7, 7);        \
  }

INLINE Complex minus(Complex a, Complex b) { return complex_of(a.re - b.re, a.im - b.im); }

// sum + z * factor, each part rounded once.
INLINE Complex plus_multiple(Complex sum, Complex z, Real factor) {
  return complex_of(plus_product(sum.re, z.re, splat(factor)), plus_product(sum.im, z.im, splat(factor)));
}

// Of 2 pi j / prime, for j from 1 to prime / 2.
INLINE Real cosine_of(int j, int prime) {
  if (prime == 3) return (Real)-0.5;
  if (prime == 5) return j == 1 ? (Real)0.30901699437494742410 : (Real)-0.80901699437494742410;
  return j == 1   ? (Real)0.62348980185873353053
         : j == 2 ? (Real)-0.22252093395631440429
                  : (Real)-0.90096886790241912624;
}

INLINE Real sine_of(int j, int prime) {
  if (prime == 3) return (Real)0.86602540378443864676;
  if (prime == 5) return j == 1 ? (Real)0.95105651629515357212 : (Real)0.58778525229247312917;
  return j == 1   ? (Real)0.78183148246802980871
         : j == 2 ? (Real)0.97492791218182360702
                  : (Real)0.43388373911755812048;
}

// The transform of t[0] to t[prime - 1], in place.
INLINE void prime_butterfly(int prime, Complex* t) {
  const Complex first = t[0];
  if (prime == 2) {
    t[0] = plus(first, t[1]);
    t[1] = minus(first, t[1]);
    return;
  }
  Complex sums[3];
  Complex differences[3];
  UNROLL for (int r = 1; r <= prime / 2; ++r) {
    sums[r - 1] = plus(t[r], t[prime - r]);
    differences[r - 1] = minus(t[r], t[prime - r]);
    t[0] = plus(t[0], sums[r - 1]);
  }
  UNROLL for (int q = 1; q <= prime / 2; ++q) {
    Complex even = first;
    Complex odd = complex_of(splat(0), splat(0));
    UNROLL for (int r = 1; r <= prime / 2; ++r) {
      const int j = r * q % prime;
      even = plus_multiple(even, sums[r - 1], cosine_of(2 * j < prime ? j : prime - j, prime));
      odd = plus_multiple(odd, differences[r - 1],
                          2 * j < prime ? -sine_of(j, prime) : sine_of(prime - j, prime));
    }
    t[q] = complex_of(even.re - odd.im, even.im + odd.re);
    t[prime - q] = complex_of(even.re + odd.im, even.im - odd.re);
  }
}

// The stage of a group that follows `done` of its points' worth.
INLINE void prime_stage(int radix, int prime, int done, Complex* v, int step, const Complex* twiddles) {
  Complex next[16];
  UNROLL for (int j = 0; j < radix / prime; ++j) {
    const int k = j % done;
    Complex t[7];
    t[0] = v[j * step];
    UNROLL for (int r = 1; r < prime; ++r) {
      // The later half of a stage of 2's twiddles are exactly -i times the earlier, and are never loaded.
      const bool is_turned = prime == 2 && 2 * k >= done;
      const Complex w = twiddles[r * done + (is_turned ? k - done / 2 : k)];
      t[r] =
          times(v[(j + r * (radix / prime)) * step], is_turned ? with_sign(complex_of(w.im, w.re), -1) : w);
    }
    prime_butterfly(prime, t);
    UNROLL for (int q = 0; q < prime; ++q) next[(j - k) * prime + k + q * done] = t[q];
  }
  UNROLL for (int j = 0; j < radix; ++j) v[j * step] = next[j];
}

// On `radix` values that are `step` apart, in place and in natural order. twiddles[i] is the entry i rows
// down the butterfly's column of stage_twiddles, for i from 1 to radix - 1.
INLINE void run_group(int radix, int prime, Complex* v, int step, const Complex* twiddles) {
  prime_stage(radix, prime, 1, v, step, twiddles);
  if (radix > prime) prime_stage(radix, prime, prime, v, step, twiddles);
  if (prime == 2 && radix > 4) prime_stage(radix, 2, 4, v, step, twiddles);
  if (prime == 2 && radix > 8) prime_stage(radix, 2, 8, v, step, twiddles);
}

// z * scale + 0, conjugated if `sign` is -1. The sum makes every zero positive, so no earlier step has to
// mind their signs. The product is an fma of its own, which no compiler can fuse with that sum.
INLINE Complex finished(Complex z, Real scale, Real sign) {
  const Vector zero = splat(0);
  return complex_of(plus_product(zero, z.re, splat(scale)) + zero,
                    plus_product(zero, z.im, splat(scale * sign)) + zero);
}
