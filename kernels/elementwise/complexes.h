// Complex arithmetic. Only exp, log and tanh call the device's own library, for angles.

typedef struct {
  Real re;
  Real im;
} Complex;

INLINE Complex complex_of(Real re, Real im) {
  const Complex z = {re, im};
  return z;
}

// Nothing is fused, so a value times its conjugate is real.
INLINE Complex complex_multiply(Complex a, Complex b) {
  return complex_of(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

INLINE Complex complex_fma(Complex a, Complex b, Complex c) {
  return complex_of(fma(a.re, b.re, fma(-a.im, b.im, c.re)), fma(a.re, b.im, fma(a.im, b.re, c.im)));
}

// Smith's method, which squares nothing. Where b is nearer the imaginary axis, both are first divided by i.
INLINE Complex complex_divide(Complex a, Complex b) {
  const bool turns = fabs(b.re) < fabs(b.im);
  const Complex top = complex_of(turns ? a.im : a.re, turns ? -a.re : a.im);
  const Complex bottom = complex_of(turns ? b.im : b.re, turns ? -b.re : b.im);
  const Real ratio = bottom.im / (bottom.im == 0 ? 1 : bottom.re);
  const Real size = fma(bottom.im, ratio, bottom.re);
  return complex_of(fma(top.im, ratio, top.re) / size, fma(-top.re, ratio, top.im) / size);
}

INLINE Complex complex_unit_phase(Complex z) {
  const bool re_is_infinite = fabs(z.re) == infinity();
  const bool im_is_infinite = fabs(z.im) == infinity();
  const Real finite_share = re_is_infinite || im_is_infinite ? 0 : 1;
  const Real re = re_is_infinite ? copysign((Real)1, z.re) : z.re * finite_share;
  const Real im = im_is_infinite ? copysign((Real)1, z.im) : z.im * finite_share;
  const Real scale = range_scale(larger_size(re, im), 1, 1);
  const Real size = scaled_hypot(re, im);
  const Real divisor = size == 0 ? 1 : size;
  return complex_of(re * scale / divisor, im * scale / divisor);
}

// The larger part comes from a sum, and the other from a quotient, so nothing cancels.
INLINE Complex complex_sqrt(Complex z) {
  const Real size = larger_size(z.re, z.im);
  const Real sum = fma(fabs(z.re), range_scale(size, 1, 1), scaled_hypot(z.re, z.im));
  const Real larger = sqrt(sum / 2) * range_scale(size, -1, 2);
  const Real smaller = fabs(z.im) / (larger == 0 ? 1 : 2 * larger);
  const bool is_infinite = fabs(z.im) == infinity();
  return complex_of(is_infinite ? infinity()
                    : z.re < 0  ? smaller
                                : larger,
                    is_infinite ? z.im : copysign(z.re < 0 ? larger : smaller, z.im));
}

// A part may be finite though e^re is not.
INLINE Complex complex_exp(Complex z) {
  const bool is_large = z.re > (is_f64 ? 700 : 80);
  const Real size = real_exp(is_large ? z.re / 2 : z.re);
  const Real again = is_large ? size : 1;
  return complex_of(size * cos(z.im) * again, z.im == 0 ? z.im : size * sin(z.im) * again);
}

// Near the unit circle the real part comes from |z|^2 - 1, which keeps its small value.
INLINE Complex complex_log(Complex z) {
  const Real larger = larger_size(z.re, z.im);
  const Real smaller = smaller_size(z.re, z.im);
  const Real re = larger > REAL(0.5) && larger < 2
                      ? log1p(fma(smaller, smaller, fma(larger, larger, (Real)-1))) / 2
                      : real_log(scaled_hypot(z.re, z.im)) - real_log(range_scale(larger, 1, 1));
  return complex_of(re, atan2(z.im, z.re));
}

// The rule for tanh of a sum, with tanh(i y) = i sin(y) / cos(y).
INLINE Complex complex_tanh(Complex z) {
  const Real t = real_tanh(z.re);
  const Real c = cos(z.im);
  const Real s = sin(z.im);
  return complex_divide(complex_of(t * c, s), complex_of(c, t * s));
}
