// A Real as its Bits, and back. OpenCL C has it once; the others include it in a class template.

enum { is_f64 = sizeof(Real) == 8, fraction_bits = is_f64 ? 52 : 23, exponent_bias = is_f64 ? 1023 : 127 };

typedef union {
  Real real;
  Bits bits;
} RealBits;

INLINE Bits bits_of(Real real) {
  RealBits both;
  both.real = real;
  return both.bits;
}

INLINE Real real_of(Bits bits) {
  RealBits both;
  both.bits = bits;
  return both.real;
}

INLINE Real power_of_two(int exponent) { return real_of((Bits)(exponent + exponent_bias) << fraction_bits); }
