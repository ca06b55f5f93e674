// The transforms of 2 to 12 lines that fit, or nearly, in a CPU's registers, and one for larger primes. Each
// takes its inputs as late and puts its outputs as early as it can, since compilers spill what they are told
// to load.

// a + c b.
INLINE Complex along(Complex a, Real c, Complex b) {
  return complex_of(plus_product(a.re, splat(c), b.re), plus_product(a.im, splat(c), b.im));
}

// (a, b) becomes (a + c b, a - c b).
INLINE void fork_along(Complex* a, Real c, Complex* b) {
  const Complex x = *a;
  const Complex y = *b;
  *a = along(x, c, y);
  *b = complex_of(minus_product(x.re, splat(c), y.re), minus_product(x.im, splat(c), y.im));
}

// (a, b) becomes (a - i c b, a + i c b).
INLINE void fork_across(Complex* a, Real c, Complex* b) {
  const Complex x = *a;
  const Complex y = *b;
  *a = complex_of(plus_product(x.re, splat(c), y.im), minus_product(x.im, splat(c), y.re));
  *b = complex_of(minus_product(x.re, splat(c), y.im), plus_product(x.im, splat(c), y.re));
}

// (a, b) becomes (a + w b, a - w b), for w = exp(-2 pi i eighths / 8) and up to 3 eighths.
INLINE void fork(Complex* a, Complex* b, int eighths) {
  const Complex x = *a;
  const Complex y = *b;
  if (eighths == 0) {
    *a = plus(x, y);
    *b = complex_of(x.re - y.re, x.im - y.im);
  } else if (eighths == 2) {
    *a = complex_of(x.re + y.im, x.im - y.re);
    *b = complex_of(x.re - y.im, x.im + y.re);
  } else {
    const Real root_half = (Real)0.70710678118654752440;
    *b = complex_of(y.re + y.im, y.im - y.re);
    eighths == 1 ? fork_along(a, root_half, b) : fork_across(a, root_half, b);
  }
}

// These work in place, in natural order.

INLINE void dft3(Complex* v) {
  fork(v + 1, v + 2, 0);
  const Complex sum = plus(v[0], v[1]);
  v[1] = along(v[0], (Real)-0.5, v[1]);
  fork_across(v + 1, (Real)0.86602540378443864676, v + 2);
  v[0] = sum;
}

INLINE void dft4(Complex* v) {
  Complex odd = v[1];
  v[1] = v[2];
  fork(v, v + 1, 0);
  fork(&odd, v + 3, 0);
  v[2] = odd;
  fork(v, v + 2, 0);
  fork(v + 1, v + 3, 2);
}

// In this and dft7, c and s are cosines and sines of multiples of the angle. Sines are taken as fractions of
// the largest, which the last step multiplies by.
INLINE void dft5(Complex* v) {
  const Real c1 = (Real)0.30901699437494742410;
  const Real c2 = (Real)-0.80901699437494742410;
  const Real largest = (Real)0.95105651629515357212;
  const Real s2 = (Real)0.61803398874989484820;
  Complex x[5] = {v[0], v[1], v[2], v[3], v[4]};
  fork(x + 1, x + 4, 0);
  fork(x + 2, x + 3, 0);
  v[0] = plus(x[0], plus(x[1], x[2]));
  v[1] = along(along(x[0], c1, x[1]), c2, x[2]);
  v[2] = along(along(x[0], c1, x[2]), c2, x[1]);
  v[3] = along(x[3], -s2, x[4]);
  v[4] = along(x[4], s2, x[3]);
  fork_across(v + 1, largest, v + 4);
  fork_across(v + 2, -largest, v + 3);
}

INLINE void dft7(Complex* v) {
  const Real c1 = (Real)0.62348980185873353053;
  const Real c2 = (Real)-0.22252093395631440429;
  const Real c3 = (Real)-0.90096886790241912624;
  const Real largest = (Real)0.97492791218182360702;
  const Real s1 = (Real)0.80193773580483825247;
  const Real s3 = (Real)0.44504186791262880858;
  Complex x[7] = {v[0], v[1], v[2], v[3], v[4], v[5], v[6]};
  fork(x + 1, x + 6, 0);
  fork(x + 2, x + 5, 0);
  fork(x + 3, x + 4, 0);
  v[0] = plus(plus(x[0], x[1]), plus(x[2], x[3]));
  v[1] = along(along(along(x[0], c2, x[2]), c1, x[1]), c3, x[3]);
  v[2] = along(along(along(x[0], c2, x[1]), c1, x[3]), c3, x[2]);
  v[3] = along(along(along(x[0], c2, x[3]), c1, x[2]), c3, x[1]);
  v[4] = along(along(x[4], s3, x[6]), -s1, x[5]);
  v[5] = along(along(x[6], -s3, x[5]), -s1, x[4]);
  v[6] = along(along(x[5], s3, x[4]), s1, x[6]);
  fork_across(v + 1, largest, v + 6);
  fork_across(v + 2, largest, v + 5);
  fork_across(v + 3, largest, v + 4);
}

// A butterfly's inputs or outputs in an array, `stride` apart. Inputs take only the sign in `scale.im`.
typedef struct {
  ARRAY_MEMORY const Real* source;
  ARRAY_MEMORY Real* target;
  int64_t stride;
  Scale scale;
  bool stream;
} Passage;

enum { site_in_place, site_reads, site_writes };

// One vector of each of a butterfly's lines. If `twiddled`, input i > 0 is multiplied by twiddle i - 1.
typedef struct {
  WORK_MEMORY Real* place;
  int64_t stride;
  int radix;
  bool twiddled;
  ARRAY_MEMORY const Real* twiddles;
  int kind;  // Which side of the butterfly, if any, is in `passage` and not in the lines.
  Passage passage;
} Site;

INLINE Complex take(Site s, int i) {
  if (s.kind == site_reads)
    return with_sign(load_pairs(s.passage.source + i * s.passage.stride), s.passage.scale.im);
  WORK_MEMORY const Real* const place = s.place + i * s.stride;
  const Complex z = complex_of(load_work(place), load_work(place + line_width));
  return s.twiddled && i > 0 ? times(z, repeat(s.twiddles + 2 * (i - 1))) : z;
}

INLINE void put(Site s, int k, Complex z) {
  if (s.kind == site_writes) {
    store_pairs(scaled(z, s.passage.scale), s.passage.target + k * s.passage.stride, s.passage.stream);
    return;
  }
  WORK_MEMORY Real* const place = s.place + k * s.stride;
  store_work(z.re, place);
  store_work(z.im, place + line_width);
}

INLINE void put_fork(Site s, int first, int second, Complex a, Complex b, int eighths) {
  fork(&a, &b, eighths);
  put(s, first, a);
  put(s, second, b);
}

INLINE void put_dft3(Site s, int first, int second, int third, Complex a, Complex b, Complex c) {
  Complex v[3] = {a, b, c};
  dft3(v);
  put(s, first, v[0]);
  put(s, second, v[1]);
  put(s, third, v[2]);
}

// The transform of inputs first, first + step and so on, counted modulo the radix.
#define DEFINE_TAKE(N)                                                                 \
  INLINE void take_dft##N(Site s, int first, int step, Complex* v) {                   \
    UNROLLED for (int i = 0; i < N; ++i) v[i] = take(s, (first + i * step) % s.radix); \
    dft##N(v);                                                                         \
  }                                                                                    \
  INLINE void butterfly_##N(Site s) {                                                  \
    Complex v[N];                                                                      \
    take_dft##N(s, 0, 1, v);                                                           \
    UNROLLED for (int k = 0; k < N; ++k) put(s, k, v[k]);                              \
  }
DEFINE_TAKE(3)
DEFINE_TAKE(4)
DEFINE_TAKE(5)
DEFINE_TAKE(7)
#undef DEFINE_TAKE

INLINE void butterfly_2(Site s) { put_fork(s, 0, 1, take(s, 0), take(s, 1), 0); }

// 6, 10 and 12 have coprime factors, so the right order of inputs and outputs saves all inner twiddles.
INLINE void butterfly_6(Site s) {
  Complex a[3], b[3];
  take_dft3(s, 0, 2, a);
  take_dft3(s, 3, 2, b);
  UNROLLED for (int k = 0; k < 3; ++k) put_fork(s, 4 * k % 6, (4 * k + 3) % 6, a[k], b[k], 0);
}

INLINE void butterfly_10(Site s) {
  Complex a[5], b[5];
  take_dft5(s, 0, 2, a);
  take_dft5(s, 5, 2, b);
  UNROLLED for (int k = 0; k < 5; ++k) put_fork(s, 6 * k % 10, (6 * k + 5) % 10, a[k], b[k], 0);
}

INLINE void butterfly_12(Site s) {
  Complex a[4], b[4], c[4];
  take_dft4(s, 0, 3, a);
  take_dft4(s, 4, 3, b);
  take_dft4(s, 8, 3, c);
  UNROLLED for (int k = 0; k < 4; ++k) {
    put_dft3(s, 9 * k % 12, (9 * k + 4) % 12, (9 * k + 8) % 12, a[k], b[k], c[k]);
  }
}

INLINE void butterfly_8(Site s) {
  Complex a[4], b[4];
  take_dft4(s, 0, 2, a);
  take_dft4(s, 1, 2, b);
  UNROLLED for (int k = 0; k < 4; ++k) put_fork(s, k, k + 4, a[k], b[k], k);
}

INLINE void butterfly_9(Site s) {
  const Complex w1 = complex_of(splat((Real)0.76604444311897803520), splat((Real)-0.64278760968653932632));
  const Complex w2 = complex_of(splat((Real)0.17364817766693034885), splat((Real)-0.98480775301220805937));
  const Complex w4 = complex_of(splat((Real)-0.93969262078590838405), splat((Real)-0.34202014332566873304));
  Complex a[3], b[3], c[3];
  take_dft3(s, 0, 3, a);
  take_dft3(s, 1, 3, b);
  take_dft3(s, 2, 3, c);
  put_dft3(s, 0, 3, 6, a[0], b[0], c[0]);
  put_dft3(s, 1, 4, 7, a[1], times(b[1], w1), times(c[1], w2));
  put_dft3(s, 2, 5, 8, a[2], times(b[2], w2), times(c[2], w4));
}

// Of any odd number of points up to max_prime. Outputs k and radix - k share the cosines of the mirrored
// inputs' sums, and the sines of their differences. Two such pairs are made at a time, which halves the
// loads: so for each odd k up to radix / 2, and each j from 1 to radix / 2, `roots` has the powers j k and j
// (k + 1).
INLINE void prime_butterfly(Site s, ARRAY_MEMORY const Real* roots) {
  const int pairs = s.radix / 2;
  Complex sums[max_prime / 2], differences[max_prime / 2];
  const Complex first = take(s, 0);
  Complex total = first;
  ROLLED for (int j = 0; j < pairs; ++j) {
    Complex a = take(s, j + 1);
    Complex b = take(s, s.radix - 1 - j);
    fork(&a, &b, 0);
    total = plus(total, a);
    sums[j] = a;
    differences[j] = b;
  }
  put(s, 0, total);
  ROLLED for (int k = 1; k <= pairs; k += 2) {
    Complex even = first, odd = complex_of(splat(0), splat(0));
    Complex next_even = even, next_odd = odd;
    ROLLED for (int j = 0; j < pairs; ++j, roots += 4) {
      even = along(even, roots[0], sums[j]);
      odd = along(odd, roots[1], differences[j]);
      next_even = along(next_even, roots[2], sums[j]);
      next_odd = along(next_odd, roots[3], differences[j]);
    }
    put_fork(s, s.radix - k, k, even, odd, 2);
    if (k < pairs) put_fork(s, s.radix - k - 1, k + 1, next_even, next_odd, 2);
  }
}
