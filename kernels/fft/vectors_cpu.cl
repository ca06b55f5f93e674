// The operations on vectors that the FFT's shared text stands on, for OpenCL on a CPU; cpu_lines-inl.hpp says
// what they do. A vector has 32 bytes, which leaves every CPU at least the 16 registers that a butterfly
// needs.

#define int16_t short
#define OUTLINED __attribute__((noinline))
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

#if F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double Real;
typedef double4 Vector;
#define vector_bits 2
#define LOAD_VECTOR vload4
#define STORE_VECTOR vstore4
#define LOWER_HALVES(x, y) (Vector)(x.s0, y.s0, x.s2, y.s2)
#define UPPER_HALVES(x, y) (Vector)(x.s1, y.s1, x.s3, y.s3)
INLINE Vector reversed(Vector v) { return v.s3210; }
#else
typedef float Real;
typedef float8 Vector;
#define vector_bits 3
#define LOAD_VECTOR vload8
#define STORE_VECTOR vstore8
#define LOWER_HALVES(x, y) (Vector)(x.s0, y.s0, x.s1, y.s1, x.s4, y.s4, x.s5, y.s5)
#define UPPER_HALVES(x, y) (Vector)(x.s2, y.s2, x.s3, y.s3, x.s6, y.s6, x.s7, y.s7)
INLINE Vector reversed(Vector v) { return v.s76543210; }
#endif

enum { vector_lanes = 1 << vector_bits, block_lanes = vector_lanes / 2, line_width = 2 * vector_lanes };

INLINE Vector splat(Real value) { return value; }
INLINE Vector plus_product(Vector a, Vector b, Vector c) { return fma(b, c, a); }
INLINE Vector minus_product(Vector a, Vector b, Vector c) { return fma(-b, c, a); }

INLINE Vector even_lanes(Vector low, Vector high) { return (Vector)(low.even, high.even); }
INLINE Vector odd_lanes(Vector low, Vector high) { return (Vector)(low.odd, high.odd); }

INLINE void mix_vectors(Vector* a, Vector* b, int distance) {
  const Vector x = *a;
  const Vector y = *b;
  *a = distance < block_lanes ? LOWER_HALVES(x, y) : (Vector)(x.lo, y.lo);
  *b = distance < block_lanes ? UPPER_HALVES(x, y) : (Vector)(x.hi, y.hi);
}

// PoCL assembles vload and vstore from narrower pieces, and streaming needs Clang and a target that is the
// CPU itself.
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))

typedef Vector __attribute__((aligned(sizeof(Real)))) Unaligned;
INLINE Vector load_work(__local const Real* place) { return *(__local const Unaligned*)place; }
INLINE Vector load_array(__global const Real* place) { return *(__global const Unaligned*)place; }
INLINE void store_work(Vector v, __local Real* place) { *(__local Unaligned*)place = v; }
INLINE void store_array(Vector v, __global Real* place, bool stream) {
  if (stream) {
    __builtin_nontemporal_store(v, (__global Vector*)place);
  } else {
    // Volatile, or the optimiser merges the two stores into a plain one. Inline assembly would do, but
    // crashes PoCL 5.
    *(__global volatile Unaligned*)place = v;
  }
}

#else

INLINE Vector load_work(__local const Real* place) { return LOAD_VECTOR(0, place); }
INLINE Vector load_array(__global const Real* place) { return LOAD_VECTOR(0, place); }
INLINE void store_work(Vector v, __local Real* place) { STORE_VECTOR(v, 0, place); }
INLINE void store_array(Vector v, __global Real* place, bool stream) { STORE_VECTOR(v, 0, place); }

#endif
