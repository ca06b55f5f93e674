// The vectors of pairwise_walk.h, in OpenCL C. pairwise_cpu.cpp has their twins. The host defines REAL, and
// LANES, which is 2, 4, 8 or 16.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define OUT_OF_LINE static __attribute__((noinline))
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#define PASTE(name, count) name##count
#define VECTOR(name, count) PASTE(name, count)

typedef REAL Real;
typedef VECTOR(REAL, LANES) Value;
// PoCL assembles vloadn and vstoren from narrower pieces.
typedef Value __attribute__((aligned(1))) UnalignedValue;
enum { lanes = LANES };

INLINE Value splat(Real value) { return (Value)(value); }
INLINE Value load(__global const Real* first) { return *(__global const UnalignedValue*)first; }
INLINE void store(Value values, __global Real* first) { *(__global UnalignedValue*)first = values; }
INLINE Value absolute(Value values) { return fabs(values); }
INLINE Value add_neighbours(Value a, Value b) { return (Value)(a.even, b.even) + (Value)(a.odd, b.odd); }
