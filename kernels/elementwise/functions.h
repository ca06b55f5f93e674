// exp, log, tanh and hypot of reals. They are made of arithmetic that every device rounds alike, so they give
// the same bits everywhere. Nothing branches, which suits warps and lets a CPU's compiler vectorise.

INLINE Real infinity() { return power_of_two(exponent_bias + 1); }

// The first has few enough bits that its product with an exponent is exact.
#define LN2_HIGH REAL(0x1.62e4p-1)
#define LN2_LOW REAL(0x1.7f7d1cf79abcap-20)

// e^x = 2^exponent (1 + rest).
struct Exponential {
  Real rest;
  int exponent;
};

INLINE struct Exponential split_exponential(Real x) {
  // Adding this leaves the nearest integer in the low bits.
  const Real rounder = 3 * power_of_two(fraction_bits - 1);
  const Real shifted = fma(x, REAL(1.4426950408889634), rounder);
  const Real k = shifted - rounder;
  const Real r = fma(k, -LN2_LOW, fma(k, -LN2_HIGH, x));
  // Taylor's series, for |r| up to ln(2) / 2. The compiler works out the terms.
  Real term = is_f64 ? 1 / REAL(6227020800.0) : 1 / REAL(40320.0);
  Real sum = term;
  UNROLL for (int n = is_f64 ? 13 : 8; n > 2; --n) {
    term *= (Real)n;
    sum = fma(sum, r, term);
  }
  const struct Exponential result = {fma(sum, r * r, r), (int)(bits_of(shifted) - bits_of(rounder))};
  return result;
}

// Scaling in two steps reaches the subnormal numbers and infinity.
INLINE Real real_exp(Real x) {
  const Real limit = is_f64 ? 750 : 110;
  const struct Exponential e = split_exponential(x > -limit ? (x < limit ? x : limit) : -limit);
  const int half_way = e.exponent >> 1;
  const Real result = (1 + e.rest) * power_of_two(half_way) * power_of_two(e.exponent - half_way);
  return x != x ? x : result;
}

// (e^2x - 1) / (e^2x + 1), with the numerator formed free of cancellation.
INLINE Real real_tanh(Real x) {
  const Real size = fabs(x);
  const struct Exponential e = split_exponential(size < 20 ? 2 * size : 40);
  const Real scale = power_of_two(e.exponent);
  const Real grown = fma(scale, e.rest, scale - 1);
  return x != x ? x : copysign(grown / (grown + 2), x);
}

// With x = 2^k (1 + f) and s = f / (2 + f), ln(1 + f) is 2 atanh(s), or f - s (f - 2 s^2 / 3 - ...).
INLINE Real real_log(Real x) {
  const bool is_tiny = x < power_of_two(1 - exponent_bias);
  const Bits least = bits_of(REAL(0.7071067811865476));
  const Bits moved = bits_of(x * (is_tiny ? power_of_two(64) : 1)) + (bits_of(1) - least);
  const Real k = (Real)((int)(moved >> fraction_bits) - exponent_bias) - (is_tiny ? 64 : 0);
  const Real f = real_of((moved & (((Bits)1 << fraction_bits) - 1)) + least) - 1;
  const Real s = f / (2 + f);
  Real series = 0;
  UNROLL for (int n = is_f64 ? 21 : 9; n >= 3; n -= 2) series = fma(series, s * s, 2 / (Real)n);
  const Real result = fma(k, LN2_HIGH, f + fma(s, fma(series, s * s, -f), k * LN2_LOW));
  const Real beyond = x == 0 ? -infinity() : x < 0 ? real_of(~(Bits)0 >> 1) : x;
  return x > 0 && x < infinity() ? result : beyond;
}

// An even power of two that brings `larger` to where its square neither overflows nor loses bits, or its
// reciprocal, or the root of that.
INLINE Real range_scale(Real larger, int sign, int divisor) {
  const int reach = is_f64 ? 500 : 50;
  const int down = (is_f64 ? -600 : -70) * sign / divisor;
  const int up = (is_f64 ? 600 : 100) * sign / divisor;
  return larger > power_of_two(reach)    ? power_of_two(down)
         : larger < power_of_two(-reach) ? power_of_two(up)
                                         : 1;
}

INLINE Real larger_size(Real x, Real y) { return fabs(x) > fabs(y) ? fabs(x) : fabs(y); }
INLINE Real smaller_size(Real x, Real y) { return fabs(x) > fabs(y) ? fabs(y) : fabs(x); }

// hypot(x, y) times the range_scale of the larger.
INLINE Real scaled_hypot(Real x, Real y) {
  const Real scale = range_scale(larger_size(x, y), 1, 1);
  const Real larger = larger_size(x, y) * scale;
  const Real smaller = smaller_size(x, y) * scale;
  const Real root = sqrt(fma(larger, larger, smaller * smaller));
  return fabs(x) == infinity() ? infinity() : fabs(y) == infinity() ? infinity() : root;
}

INLINE Real real_hypot(Real x, Real y) { return scaled_hypot(x, y) * range_scale(larger_size(x, y), -1, 1); }
