// Converting between any two real types, once for all backends. A value is decoded exactly and then rounded
// once. That takes only integer arithmetic, so a device needs no f16, f64 or subnormals of its own.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/portable.h"
#endif

#if defined(__OPENCL_VERSION__)
#define LEADING_ZEROS(bits) ((int)clz(bits))
#elif defined(__CUDACC__)
#define LEADING_ZEROS(bits) __clzll((long long)(bits))
#else
#define LEADING_ZEROS(bits) __builtin_clzll(bits)
#endif

// How a real type spends its bits.
struct Format {
  int32_t bits;
  int32_t is_signed;
  int32_t fraction_bits;  // 0 for an integer.
  int32_t bias;           // Of the exponent.
};

// magnitude * 2^exponent, with a sign.
struct Number {
  uint64_t magnitude;
  int exponent;
  bool negative;
  bool is_nan;
};

// Infinity is a number too large for every format.
enum { infinite_exponent = 1 << 20 };

// For a count from 1 to 64.
PORTABLE_FUNCTION uint64_t low_bits(int count) { return ~(uint64_t)0 >> (64 - count); }

// value * 2^shift to the nearest integer, ties to even. The result must fit.
PORTABLE_FUNCTION uint64_t shifted(uint64_t value, int shift) {
  if (shift >= 0) return value << shift;
  if (shift < -64) return 0;
  const uint64_t whole = value >> 1 >> (-shift - 1);
  const uint64_t fraction = value << (64 + shift);
  return whole + ((fraction | (whole & 1)) > (uint64_t)1 << 63 ? 1 : 0);
}

PORTABLE_FUNCTION struct Number decode(uint64_t bits, struct Format format) {
  struct Number number = {bits, 0, format.is_signed != 0 && bits >> (format.bits - 1) != 0, false};
  if (format.fraction_bits == 0) {
    number.magnitude = (number.negative ? 0 - bits : bits) & low_bits(format.bits);
    return number;
  }
  const int top_field = 2 * format.bias + 1;
  const int field = (int)(bits >> format.fraction_bits) & top_field;
  const uint64_t fraction = bits & low_bits(format.fraction_bits);
  number.magnitude = fraction | (uint64_t)(field != 0 ? 1 : 0) << format.fraction_bits;
  number.exponent = (field != 0 ? field : 1) - format.bias - format.fraction_bits;
  if (field == top_field) {
    number.exponent = infinite_exponent;
    number.is_nan = fraction != 0;
  }
  return number;
}

// Saturates, and turns NaN into 0.
PORTABLE_FUNCTION uint64_t encode_integer(struct Number number, struct Format format) {
  if (number.is_nan || (number.negative && format.is_signed == 0)) return 0;
  const uint64_t limit = low_bits(format.bits - format.is_signed) + (number.negative ? 1 : 0);
  const bool fits = number.exponent <= LEADING_ZEROS(number.magnitude | 1);
  const uint64_t whole = fits ? shifted(number.magnitude, number.exponent) : limit;
  const uint64_t magnitude = whole < limit ? whole : limit;
  return (number.negative ? 0 - magnitude : magnitude) & low_bits(format.bits);
}

PORTABLE_FUNCTION uint64_t encode_floating(struct Number number, struct Format format) {
  const uint64_t sign = (uint64_t)(number.negative ? 1 : 0) << (format.bits - 1);
  const uint64_t infinity = ((uint64_t)format.bias * 2 + 1) << format.fraction_bits;
  if (number.is_nan) return sign | infinity | (uint64_t)1 << (format.fraction_bits - 1);
  if (number.magnitude == 0) return sign;
  const int leading = 63 - LEADING_ZEROS(number.magnitude) + number.exponent;
  if (leading > format.bias) return sign | infinity;
  // Subnormals share the exponent of the smallest normal number.
  const int exponent = leading > 1 - format.bias ? leading : 1 - format.bias;
  const uint64_t significand = shifted(number.magnitude, number.exponent - exponent + format.fraction_bits);
  // The significand's leading 1 adds to the exponent's field, and so does a carry out of the rounding.
  const int field = exponent + format.bias - 1;
  return sign | (((uint64_t)field << format.fraction_bits) + significand);
}

PORTABLE_FUNCTION uint64_t encode(struct Number number, struct Format format) {
  return format.fraction_bits == 0 ? encode_integer(number, format) : encode_floating(number, format);
}

union F32 {
  uint32_t bits;
  float value;
};

// Pixels to and from f32 are the commonest conversions, and every device's own arithmetic gets them right.
PORTABLE_FUNCTION uint64_t convert(uint64_t bits, struct Format from, struct Format to) {
  union F32 single = {(uint32_t)bits};
  if (from.is_signed == 0 && from.bits <= 16 && to.fraction_bits == 23) {
    single.value = (float)(int32_t)bits;
    return single.bits;
  }
  if (from.fraction_bits == 23 && to.is_signed == 0 && to.bits <= 16) {
    // From 2^23 up, floats are whole numbers, so the addition rounds. The low bits then hold the result.
    const int32_t limit = (int32_t)low_bits(to.bits);
    const bool is_nan = single.value != single.value;
    single.value += 0x1p23F;
    const int32_t whole = (int32_t)single.bits < 0x4B000000 ? 0 : (int32_t)single.bits - 0x4B000000;
    return is_nan ? 0 : whole < limit ? whole : limit;
  }
  return encode(decode(bits, from), to);
}
