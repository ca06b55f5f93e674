// The vectors of cpu_walk.h, in OpenCL C. cpu_vectors-inl.hpp is its twin. The host defines LANES, which is
// 2, 4, 8 or 16.

#define OUT_OF_LINE static __attribute__((noinline))
#define UNROLLED _Pragma("unroll")

typedef JOIN(VALUE, LANES) Vector;
typedef JOIN(WORD, LANES) Indices;
enum { lanes = LANES, lane_bits = LANES == 16 ? 4 : LANES == 8 ? 3 : LANES / 2 };

INLINE Vector splat(Value value) { return (Vector)(value); }
INLINE int count_ones(int64_t bits) { return (int)popcount(bits); }

INLINE Vector load_array(__global const Value* first) { return JOIN(vload, LANES)(0, first); }
INLINE Vector load_work(__local const Value* first) { return JOIN(vload, LANES)(0, first); }
INLINE Vector load_spare(const Value* first) { return JOIN(vload, LANES)(0, first); }
INLINE void store_work(Vector values, __local Value* first) { JOIN(vstore, LANES)(values, 0, first); }
INLINE void store_spare(Vector values, Value* first) { JOIN(vstore, LANES)(values, 0, first); }

#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
// Volatile, or the optimiser merges a store with the streaming one beside it.
typedef Vector __attribute__((aligned(WORD_BYTES))) UnalignedVector;
INLINE void store_array(Vector values, __global Value* first) {
  *(volatile __global UnalignedVector*)first = values;
}
INLINE void stream_array(Vector values, __global Value* first) {
  __builtin_nontemporal_store(values, (__global Vector*)first);
}
#else
INLINE void store_array(Vector values, __global Value* first) { JOIN(vstore, LANES)(values, 0, first); }
INLINE void stream_array(Vector values, __global Value* first) { store_array(values, first); }
#endif

// OpenCL C cannot move only some of a vector's lanes.
#define HAS_MASKS 0

/// 64-bit integers from narrower ones, whose sign bit, if they have one, is `sign`.
INLINE Vector load_widened(__global const char* first, int bytes, Vector sign) {
#define WIDENED(NARROW) \
  JOIN(convert_, JOIN(WORD, LANES))(JOIN(vload, LANES)(0, (__global const NARROW*)first))
#if IS_INTEGER
  return ((bytes == 4 ? WIDENED(uint) : bytes == 2 ? WIDENED(ushort) : WIDENED(uchar)) ^ sign) - sign;
#else
  return sign;
#endif
}

// Swizzles, since a driver's shuffle() may go through memory.
#if LANES == 16
#define NUMBERS (Indices)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define SWAPPED(v, bit)             \
  (bit == 0   ? v.s1032547698badcfe \
   : bit == 1 ? v.s23016745ab89efcd \
   : bit == 2 ? v.s45670123cdef89ab \
              : v.s89abcdef01234567)
#define ROTATED(v) v.s123456789abcdef0
#elif LANES == 8
#define NUMBERS (Indices)(0, 1, 2, 3, 4, 5, 6, 7)
#define SWAPPED(v, bit) (bit == 0 ? v.s10325476 : bit == 1 ? v.s23016745 : v.s45670123)
#define ROTATED(v) v.s12345670
#elif LANES == 4
#define NUMBERS (Indices)(0, 1, 2, 3)
#define SWAPPED(v, bit) (bit == 0 ? v.s1032 : v.s2301)
#define ROTATED(v) v.s1230
#else
#define NUMBERS (Indices)(0, 1)
#define SWAPPED(v, bit) v.s10
#define ROTATED(v) v.s10
#endif

/// Each lane gets the value of the lane whose number differs in `bit`.
INLINE Vector swapped(Vector values, int bit) { return SWAPPED(values, bit); }

/// Adds `terms` in the lanes whose numbers have `bit` set.
INLINE Vector add_where_set(Vector sums, Vector terms, int bit) {
  return (NUMBERS & (Word)(1 << bit)) != (Word)0 ? sums + terms : sums;
}

/// Each lane gets the value of the next, and the last gets that of `last`.
INLINE Vector shifted_down(Vector values, Vector last) {
  return NUMBERS == (Word)(lanes - 1) ? last : ROTATED(values);
}
