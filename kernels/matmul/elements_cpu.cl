// Loading and storing sums in each of matmul's types, for OpenCL on CPUs. The host defines INPUT as one of
// the four types, and LANES, the sums in a vector.
#define F16 0
#define BF16 1
#define F32 2
#define F64 3

#define JOIN(name, suffix) name##suffix
#define WITH_SUFFIX(name, suffix) JOIN(name, suffix)
#define WIDE(name) WITH_SUFFIX(name, LANES)

#if INPUT == F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double Sum;
typedef WIDE(double) Vector;
#else
typedef float Sum;
typedef WIDE(float) Vector;
#endif

// PoCL assembles vloadn and vstoren from narrower pieces.
typedef Vector __attribute__((aligned(sizeof(Sum)))) UnalignedVector;
#define VECTOR_AT(pointer) (*(__global UnalignedVector*)(pointer))

#if INPUT == F32 || INPUT == F64

typedef Sum Element;
INLINE Sum load_one(__global const Element* place) { return *place; }
INLINE Vector load_vector(__global const Element* place) { return VECTOR_AT(place); }
INLINE void store_vector(Vector value, __global Element* place) { VECTOR_AT(place) = value; }
INLINE void store_one(Sum value, __global Element* place) { *place = value; }

#else

typedef ushort Element;
typedef WIDE(ushort) Halves;
typedef Halves __attribute__((aligned(2))) UnalignedHalves;
#define HALVES_AT(pointer) (*(__global UnalignedHalves*)(pointer))

#if INPUT == F16

INLINE Sum load_one(__global const Element* place) { return vload_half(0, (__global const half*)place); }
INLINE void store_one(Sum value, __global Element* place) {
  vstore_half_rte(value, 0, (__global half*)place);
}

// Vectors go through an aligned copy, whatever alignment a driver's conversions assume.
INLINE Vector load_vector(__global const Element* place) {
  const Halves bits = HALVES_AT(place);
  return WIDE(vload_half)(0, (const half*)&bits);
}

INLINE void store_vector(Vector value, __global Element* place) {
  Halves bits;
  WITH_SUFFIX(WIDE(vstore_half), _rte)(value, 0, (half*)&bits);
  HALVES_AT(place) = bits;
}

#else

// Just under half of the last kept bit, plus that bit, carries into it when the value should round up. A NaN
// is cut short instead. Arithmetic has made it quiet, so its upper half is a NaN too.
#define TO_BF16(value, bits) (((value) != (value) ? (bits) : (bits) + 0x7FFF + ((bits) >> 16 & 1)) >> 16)

INLINE Sum load_one(__global const Element* place) { return as_float((uint)*place << 16); }
INLINE void store_one(Sum value, __global Element* place) { *place = (ushort)TO_BF16(value, as_uint(value)); }

INLINE Vector load_vector(__global const Element* place) {
  return WIDE(as_float)(WIDE(convert_uint)(HALVES_AT(place)) << 16);
}

INLINE void store_vector(Vector value, __global Element* place) {
  const WIDE(uint) bits = WIDE(as_uint)(value);
  HALVES_AT(place) = WIDE(convert_ushort)(TO_BF16(value, bits));
}

#endif
#endif

// c = alpha * sums + beta * c, from element `at` on. The elements of c are Sums if `is_wide`.
static void finish_row(const Vector* sums, int columns, Sum alpha, Sum beta, __global void* c, long at,
                       bool is_wide) {
  __global Sum* wide = (__global Sum*)c + at;
  __global Element* narrow = (__global Element*)c + at;
  is_wide |= sizeof(Element) == sizeof(Sum);
  int j = 0;
#pragma unroll 1
  for (; j + LANES <= columns; j += LANES) {
    const Vector sum = sums[j / LANES];
    const Vector value =
        beta == 0 ? alpha * sum
                  : fma((Vector)alpha, sum, beta * (is_wide ? VECTOR_AT(wide + j) : load_vector(narrow + j)));
    is_wide ? (void)(VECTOR_AT(wide + j) = value) : store_vector(value, narrow + j);
  }
#pragma unroll 1
  for (; j < columns; ++j) {
    const Sum sum = ((const Sum*)sums)[j];
    const Sum value =
        beta == 0 ? alpha * sum : fma(alpha, sum, beta * (is_wide ? wide[j] : load_one(narrow + j)));
    is_wide ? (void)(wide[j] = value) : store_one(value, narrow + j);
  }
}
