// For a kernel's text that serves f32 and f64. OpenCL defines REAL_BYTES; in a class template, Real is the
// parameter.
#ifdef __OPENCL_VERSION__
#if REAL_BYTES == 8
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double Real;
#else
typedef float Real;
#endif
#endif

// A job's struct is the same for both types, so it holds a real as its bits.
INLINE Real real_of_bits(uint64_t bits) {
  union {
    uint64_t wide;
    uint32_t narrow;
    Real real;
  } all;
  all.wide = bits;
  if (sizeof(Real) == 4) all.narrow = (uint32_t)bits;
  return all.real;
}
