// The types that a walk reads and writes, as lists for a kernel's macro X. Nothing here branches on a value,
// so loops over elements vectorise.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/dialect.h"
#include "kernels/walk/walk.h"
#endif

// X(T, count, DECODE) is for elements of `count` words of type T, each of which DECODE makes a Part. An
// arithmetic leaves out the types that it cannot hold.
#define SWITCH_ON_INPUT(view, X)                                   \
  switch ((view)->type) {                                          \
    ELEMENT_CASE(u8, true, X(uint8_t, 1, AS_PART))                 \
    ELEMENT_CASE(i8, true, X(int8_t, 1, AS_PART))                  \
    ELEMENT_CASE(u16, true, X(uint16_t, 1, AS_PART))               \
    ELEMENT_CASE(i16, true, X(int16_t, 1, AS_PART))                \
    ELEMENT_CASE(u32, is_wide, X(uint32_t, 1, AS_PART))            \
    ELEMENT_CASE(i32, is_wide || is_whole, X(int32_t, 1, AS_PART)) \
    ELEMENT_CASE(u64, is_wide, X(uint64_t, 1, AS_PART))            \
    ELEMENT_CASE(i64, is_wide, X(int64_t, 1, AS_PART))             \
    ELEMENT_CASE(f16, !is_whole, X(uint16_t, 1, FROM_F16))         \
    ELEMENT_CASE(bf16, !is_whole, X(uint16_t, 1, FROM_BF16))       \
    ELEMENT_CASE(f32, !is_whole, X(float, 1, AS_PART))             \
    ELEMENT_CASE(f64, is_wide && !is_whole, X(Part, 1, AS_PART))   \
    ELEMENT_CASE(c32, parts == 2, X(float, 2, AS_PART))            \
    ELEMENT_CASE(c64, is_wide&& parts == 2, X(Part, 2, AS_PART))   \
    ELEMENT_CASE(flag8, true, X(uint8_t, 1, FROM_FLAG))            \
    ELEMENT_CASE(flag16, true, X(uint16_t, 1, FROM_FLAG))          \
    ELEMENT_CASE(flag32, true, X(uint32_t, 1, FROM_FLAG))          \
    ELEMENT_CASE(flag64, true, X(uint64_t, 1, FROM_FLAG))          \
    default: break;                                                \
  }

// The same, with an ENCODE that makes a T of a Part.
#define SWITCH_ON_OUTPUT(view, X)                                    \
  switch ((view)->type) {                                            \
    ELEMENT_CASE(u8, true, X(uint8_t, 1, TO_UNSIGNED))               \
    ELEMENT_CASE(i8, true, X(int8_t, 1, TO_SIGNED))                  \
    ELEMENT_CASE(u16, true, X(uint16_t, 1, TO_UNSIGNED))             \
    ELEMENT_CASE(i16, true, X(int16_t, 1, TO_SIGNED))                \
    ELEMENT_CASE(u32, is_wide, X(uint32_t, 1, TO_UNSIGNED))          \
    ELEMENT_CASE(i32, is_wide || is_whole, X(int32_t, 1, TO_SIGNED)) \
    ELEMENT_CASE(u64, is_wide, X(uint64_t, 1, TO_UNSIGNED))          \
    ELEMENT_CASE(i64, is_wide, X(int64_t, 1, TO_SIGNED))             \
    ELEMENT_CASE(f16, !is_whole, X(uint16_t, 1, TO_F16))             \
    ELEMENT_CASE(bf16, !is_whole, X(uint16_t, 1, TO_BF16))           \
    ELEMENT_CASE(f32, !is_whole, X(float, 1, TO_REAL))               \
    ELEMENT_CASE(f64, is_wide && !is_whole, X(Part, 1, TO_REAL))     \
    ELEMENT_CASE(c32, parts == 2, X(float, 2, TO_REAL))              \
    ELEMENT_CASE(c64, is_wide&& parts == 2, X(Part, 2, TO_REAL))     \
    ELEMENT_CASE(flag8, true, X(uint8_t, 1, TO_FLAG))                \
    ELEMENT_CASE(flag16, true, X(uint16_t, 1, TO_FLAG))              \
    ELEMENT_CASE(flag32, true, X(uint32_t, 1, TO_FLAG))              \
    ELEMENT_CASE(flag64, true, X(uint64_t, 1, TO_FLAG))              \
    default: break;                                                  \
  }

#define ELEMENT_CASE(name, is_held, STATEMENTS) \
  case element_##name:                          \
    if (is_held) {                              \
      STATEMENTS                                \
    }                                           \
    break;

// Those of flags use the caller's `flag_bits`.
#define AS_PART(T, word) ((Part)(word))
#define FROM_F16(T, word) ((Part)float_of_f16(word))
#define FROM_BF16(T, word) ((Part)float_of_bits((uint32_t)(word) << 16))
#define FROM_FLAG(T, word) ((Part)(((word) & (T)flag_bits) != 0 ? 1 : 0))

#define TO_REAL(T, part) ((T)(part))
#define TO_F16(T, part) f16_of_float((float)(part))
#define TO_BF16(T, part) bf16_of_float((float)(part))
#define TO_FLAG(T, part) ((part) != 0 ? (T)flag_bits : (T)0)
#define TO_UNSIGNED(T, part) TO_INTEGER(T, part, 0, ~(uint64_t)0 >> (64 - 8 * sizeof(T)))
#define TO_SIGNED(T, part) TO_INTEGER(T, part, -HIGHEST_SIGNED(T) - 1, HIGHEST_SIGNED(T))
#define HIGHEST_SIGNED(T) ((int64_t)(~(uint64_t)0 >> (65 - 8 * sizeof(T))))
// An integer wraps. A real rounds and saturates, and NaN gives 0.
#define TO_INTEGER(T, part, lowest, highest)           \
  (is_whole                    ? (T)(part)             \
   : (part) >= (Part)(highest) ? (T)(highest)          \
   : (part) > (Part)(lowest)   ? (T)rint((Real)(part)) \
   : (part) <= (Part)(lowest)  ? (T)(lowest)           \
                               : (T)0)

typedef union {
  float value;
  uint32_t bits;
} FloatBits;

INLINE float float_of_bits(uint32_t bits) {
  FloatBits both;
  both.bits = bits;
  return both.value;
}

INLINE uint32_t bits_of_float(float value) {
  FloatBits both;
  both.value = value;
  return both.bits;
}

// Subnormals are made by a subtraction of normal numbers, so these work where a device flushes its own.

INLINE float float_of_f16(uint32_t half_bits) {
  const uint32_t exponent = half_bits & 0x7C00;
  const uint32_t moved = ((half_bits & 0x7FFF) << 13) + (exponent == 0x7C00 ? 0x70000000U : 0x38000000U);
  const uint32_t subnormal = bits_of_float(float_of_bits(moved + 0x800000) - 0x1p-14F);
  return float_of_bits((exponent == 0 ? subnormal : moved) | (half_bits & 0x8000) << 16);
}

INLINE uint16_t f16_of_float(float value) {
  const uint32_t size = bits_of_float(value) & 0x7FFFFFFF;
  const uint32_t subnormal = bits_of_float(float_of_bits(size) + 0.5F) - 0x3F000000;
  const uint32_t normal = (size + 0xC8000FFFU + (size >> 13 & 1)) >> 13;
  const uint32_t beyond = size > 0x7F800000 ? 0x7E00 : 0x7C00;
  const uint32_t finite = size < 0x38800000 ? subnormal : normal;
  return (uint16_t)((size >= 0x47800000 ? beyond : finite) | (bits_of_float(value) >> 16 & 0x8000));
}

INLINE uint16_t bf16_of_float(float value) {
  const uint32_t bits = bits_of_float(value);
  return (uint16_t)(value != value ? 0x7FC0 : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
}

// Where a segment starts in each view, and its length.
struct Segment {
  int64_t at[walk_views];
  int count;
};

// The loops are unrolled, so that a GPU reads the walk straight from its arguments.
INLINE struct Segment segment_at(const struct Walk* walk, uint64_t number) {
  struct Segment segment;
  UNROLL for (int v = 0; v < walk_views; ++v) segment.at[v] = walk->views[v].first;
  int64_t left = walk->columns;
  UNROLL for (int axis = 0; axis < walk_axes; ++axis) {
    const bool is_last = axis + 1 == walk->rank;
    uint64_t index = number;
    if (!is_last) {
      number /= (uint64_t)walk->axes[axis].extent;
      index -= number * walk->axes[axis].extent;
    }
    UNROLL for (int v = 0; v < walk_views; ++v) segment.at[v] += (int64_t)index * walk->axes[axis].strides[v];
    if (axis < 2 && axis == walk->column_axis) left -= (int64_t)index * walk->segment_length;
    if (is_last) break;
  }
  segment.count = left < walk->segment_length ? (int)left : walk->segment_length;
  return segment;
}
