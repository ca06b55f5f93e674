// How the OpenCL kernel for GPUs loads, widens and stores elements. elements.cuh is its twin. 16-bit floating
// values travel as integers, so a device needs no extension for them.
//
// Defined by the host: FOLD, ENCODING, WORD_BYTES, and REAL_BYTES, which is 0 if the arithmetic is in
// integers.

#define ZERO(Type) ((Type)(0))
#define PASTE(name, count) name##count
#define VECTOR(name, count) PASTE(name, count)

#if REAL_BYTES == 8
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL double
INLINE int exponent_of(double positive) { return (int)(as_long(positive) >> 52) - 1023; }
INLINE double power_of_two(int exponent) { return as_double((long)(exponent + 1023) << 52); }
#elif REAL_BYTES == 4
#define REAL float
INLINE int exponent_of(float positive) { return (as_int(positive) >> 23) - 127; }
INLINE float power_of_two(int exponent) { return as_float((exponent + 127) << 23); }
#else
#define REAL ulong
#endif
typedef REAL Real;

#if ENCODING == ENCODING_COMPLEX
#define WORD VECTOR(REAL, 2)
#elif ENCODING == ENCODING_REAL
#define WORD REAL
#elif WORD_BYTES == 1
#define WORD uchar
#elif WORD_BYTES == 2
#define WORD ushort
#elif WORD_BYTES == 4
#define WORD uint
#else
#define WORD ulong
#endif
typedef WORD Word;

#if ENCODING == ENCODING_COMPLEX
typedef Word Total;
typedef VECTOR(REAL, 8) __attribute__((aligned(16))) Quad;

INLINE void load_quad(__global const Word* first, Word* words) {
  const Quad quad = *(__global const Quad*)first;
  words[0] = quad.s01;
  words[1] = quad.s23;
  words[2] = quad.s45;
  words[3] = quad.s67;
}
#else
typedef Real Total;
typedef VECTOR(WORD, 4) __attribute__((aligned(WORD_BYTES < 4 ? 4 * WORD_BYTES : 16))) Quad;

INLINE void load_quad(__global const Word* first, Word* words) {
  const Quad quad = *(__global const Quad*)first;
  words[0] = quad.x;
  words[1] = quad.y;
  words[2] = quad.z;
  words[3] = quad.w;
}
#endif

// A batch of integers is worked on in 32 bits wherever that is exact.
#if ENCODING == ENCODING_INTEGER && FOLD == FOLD_SELECT && WORD_BYTES <= 4
#define VALUE_IS_INTEGER 1
typedef uint Value;
#elif ENCODING == ENCODING_INTEGER && WORD_BYTES <= (FOLD == FOLD_SUM ? 2 : 1)
#define VALUE_IS_INTEGER 1
typedef int Value;
#else
#define VALUE_IS_INTEGER (REAL_BYTES == 0)
typedef Total Value;
#endif

INLINE Value widen(const struct ReduceJob* job, Word word) {
#if ENCODING == ENCODING_HALF
  return job->is_bf16 ? as_float((uint)word << 16) : vload_half(0, (const half*)&word);
#elif ENCODING != ENCODING_INTEGER || FOLD == FOLD_SELECT
  return word;
#elif WORD_BYTES == 8
  return job->sign_bit != 0 ? (Value)(long)word : (Value)word;
#elif WORD_BYTES == 4
  return (Value)((long)(word ^ (uint)job->sign_bit) - (long)job->sign_bit);
#else
  return (Value)((word ^ (int)job->sign_bit) - (int)job->sign_bit);
#endif
}

#if VALUE_IS_INTEGER
INLINE Value turned(const struct ReduceJob* job, Value value) { return value ^ (Value)job->turn; }
INLINE Value multiply_add(Value a, Value b, Value sum) { return a * b + sum; }
INLINE bool is_nan(Value value) { return false; }
INLINE Value lowest() { return 0; }  // Integers are compared as unsigned.
INLINE Value larger(Value a, Value b) { return max(a, b); }
#elif ENCODING == ENCODING_COMPLEX
INLINE Value turned(const struct ReduceJob* job, Value value) {
  return (Value)(value.x, job->turn != 0 ? -value.y : value.y);
}
INLINE Value multiply_add(Value a, Value b, Value sum) {
  return fma((Value)(-a.y, a.y), b.yx, fma(a.xx, b, sum));
}
#else
INLINE Value turned(const struct ReduceJob* job, Value value) {
  return value * (Value)(job->turn != 0 ? -1 : 1);
}
INLINE Value multiply_add(Value a, Value b, Value sum) { return fma(a, b, sum); }
INLINE Value absolute(Value value) { return fabs(value); }
INLINE bool is_nan(Value value) { return value != value; }
INLINE Value lowest() { return -INFINITY; }
// A NaN wins, which fmax would not let it.
INLINE Value larger(Value a, Value b) { return a > b || is_nan(a) ? a : b; }
#endif

INLINE void store_total(const struct ReduceJob* job, Total total, __global void* output, long at) {
#if ENCODING == ENCODING_HALF
  if (!job->wants_f32) {
    const uint bits = as_uint(total);
    if (job->is_bf16) {
      ((__global ushort*)output)[at] = is_nan(total) ? 0x7FC0 : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
    } else {
      vstore_half_rte(total, 0, (__global half*)output + at);
    }
    return;
  }
#elif REAL_BYTES == 8 && ENCODING != ENCODING_COMPLEX
  if (job->wants_f32) {
    ((__global float*)output)[at] = (float)total;
    return;
  }
#endif
  ((__global Total*)output)[at] = total;
}
