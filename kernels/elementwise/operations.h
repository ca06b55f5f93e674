// Every operation, on one value of each input. A kernel calls `apply` with a constant `op` inside its loops.
// The host asks no arithmetic for an operation that it lacks.

INLINE Signed apply_to_integers(int op, Signed a, Signed b, Signed c, bool is_unsigned) {
  const Signed flip = is_wide && is_unsigned ? (Signed)((Unsigned)1 << (8 * sizeof(Signed) - 1)) : 0;
  const bool is_less = (a ^ flip) < (b ^ flip);
  const bool is_greater = (a ^ flip) > (b ^ flip);
  switch (op) {
    case op_add: return (Signed)((Unsigned)a + (Unsigned)b);
    case op_subtract: return (Signed)((Unsigned)a - (Unsigned)b);
    case op_multiply: return (Signed)((Unsigned)a * (Unsigned)b);
    case op_fma: return (Signed)((Unsigned)a * (Unsigned)b + (Unsigned)c);
    case op_minimum: return is_less ? a : b;
    case op_maximum: return is_greater ? a : b;
    case op_abs: return (a ^ flip) < flip ? (Signed)(0 - (Unsigned)a) : a;
    case op_equal: return a == b;
    case op_not_equal: return a != b;
    case op_less: return is_less;
    case op_less_equal: return !is_greater;
    case op_greater: return is_greater;
    case op_greater_equal: return !is_less;
    case op_where: return a != 0 ? b : c;
    default: return a;
  }
}

INLINE Real apply_to_reals(int op, Real a, Real b, Real c) {
  switch (op) {
    case op_add: return a + b;
    case op_subtract: return a - b;
    case op_multiply: return a * b;
    case op_divide: return a / b;
    case op_fma: return fma(a, b, c);
    case op_minimum: return a != a ? a : a < b ? a : b;
    case op_maximum: return a != a ? a : a > b ? a : b;
    case op_abs: return fabs(a);
    case op_sqrt: return sqrt(a);
    case op_exp: return real_exp(a);
    case op_log: return real_log(a);
    case op_tanh: return real_tanh(a);
    case op_hypot: return real_hypot(a, b);
    case op_equal: return a == b ? 1 : 0;
    case op_not_equal: return a != b ? 1 : 0;
    case op_less: return a < b ? 1 : 0;
    case op_less_equal: return a <= b ? 1 : 0;
    case op_greater: return a > b ? 1 : 0;
    case op_greater_equal: return a >= b ? 1 : 0;
    case op_where: return a != 0 ? b : c;
    case op_unit_phase: return a > 0 ? 1 : a < 0 ? -1 : a;
    default: return a;
  }
}

INLINE Complex apply_to_complexes(int op, Complex a, Complex b, Complex c) {
  switch (op) {
    case op_add: return complex_of(a.re + b.re, a.im + b.im);
    case op_subtract: return complex_of(a.re - b.re, a.im - b.im);
    case op_multiply: return complex_multiply(a, b);
    case op_divide: return complex_divide(a, b);
    case op_fma: return complex_fma(a, b, c);
    case op_abs: return complex_of(real_hypot(a.re, a.im), 0);
    case op_sqrt: return complex_sqrt(a);
    case op_exp: return complex_exp(a);
    case op_log: return complex_log(a);
    case op_tanh: return complex_tanh(a);
    case op_equal: return complex_of(a.re == b.re && a.im == b.im ? 1 : 0, 0);
    case op_not_equal: return complex_of(a.re == b.re && a.im == b.im ? 0 : 1, 0);
    case op_where: return complex_of(a.re != 0 ? b.re : c.re, a.re != 0 ? b.im : c.im);
    case op_conjugate: return complex_of(a.re, -a.im);
    case op_unit_phase: return complex_unit_phase(a);
    default: return a;
  }
}

INLINE Complex complex_at(const Part* value) {
  return complex_of((Real)value[0], (Real)value[(parts - 1) * part_gap]);
}

INLINE void apply(int op, bool is_unsigned, const Part* a, const Part* b, const Part* c, Part* result) {
  if (is_whole) {
    *result = (Part)apply_to_integers(op, (Signed)*a, (Signed)*b, (Signed)*c, is_unsigned);
  } else if (parts == 1) {
    *result = (Part)apply_to_reals(op, (Real)*a, (Real)*b, (Real)*c);
  } else {
    const Complex z = apply_to_complexes(op, complex_at(a), complex_at(b), complex_at(c));
    result[0] = (Part)z.re;
    result[(parts - 1) * part_gap] = (Part)z.im;
  }
}
