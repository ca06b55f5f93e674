// The element types of the OpenCL kernels for GPUs, and how a sum becomes an entry of C. elements.cuh is its
// twin. 16-bit values travel as integers, so a device needs no extension for them.
//
// Defined by the host: ELEMENT_BYTES, IS_BF16.

#if ELEMENT_BYTES == 8
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double Sum;
typedef double4 Sum4;
#else
typedef float Sum;
typedef float4 Sum4;
#endif

#if ELEMENT_BYTES == 2
typedef ushort Element;
typedef ushort4 Element4;
#else
typedef Sum Element;
typedef Sum4 Element4;
#endif

// Four values in a line that starts on a 16-byte boundary, which is less than a double4 asks for.
typedef Sum4 __attribute__((aligned(16))) AlignedSum4;
typedef Element4 __attribute__((aligned(ELEMENT_BYTES == 2 ? 8 : 16))) AlignedElement4;

#if ELEMENT_BYTES > 2
INLINE Sum widen(Element value) { return value; }
INLINE Element narrow(Sum value) { return value; }
#elif IS_BF16
INLINE Sum widen(Element value) { return as_float((uint)value << 16); }
INLINE Element narrow(Sum value) {
  const uint bits = as_uint(value);
  return isnan(value) ? 0x7FC0 : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}
#else
INLINE Sum widen(Element value) { return vload_half(0, (const half*)&value); }
INLINE Element narrow(Sum value) {
  Element result;
  vstore_half_rte(value, 0, (half*)&result);
  return result;
}
#endif

INLINE Sum4 widen_quad(Element4 quad) {
  return (Sum4)(widen(quad.x), widen(quad.y), widen(quad.z), widen(quad.w));
}

// One matrix of C.
typedef struct {
  __global Element* c;
  long offset;
  long stride;
  long m;
  long n;
  bool is_aligned;
  bool is_narrow;
  Sum alpha;
  Sum beta;
} Output;

INLINE Output results_of(const struct MatmulJob* job, __global Element* c, long matrix, Sum alpha, Sum beta) {
  const Output results = {c,
                          job->c.offset + matrix * job->c.batch_stride,
                          job->c.stride,
                          job->m,
                          job->n,
                          job->c.aligned != 0,
                          ELEMENT_BYTES == 2 && job->narrow != 0,
                          alpha,
                          beta};
  return results;
}

// The new value of an entry or of four. OLD is not read where beta is 0.
#define UPDATED(T, results, sum, OLD) \
  ((results)->beta == 0 ? (results)->alpha * (sum) : fma((T)((results)->alpha), sum, (results)->beta * (OLD)))

// Writes one entry, which must lie within the matrix.
INLINE void write_result(const Output* results, long row, long column, Sum sum) {
  const long index = results->offset + row * results->stride + column;
  if (results->is_narrow) {
    results->c[index] = narrow(UPDATED(Sum, results, sum, widen(results->c[index])));
  } else {
    __global Sum* entry = (__global Sum*)results->c + index;
    *entry = UPDATED(Sum, results, sum, *entry);
  }
}

// Writes those of four adjacent entries that lie within the matrix. `column` is a multiple of 4.
INLINE void write_quad(const Output* results, long row, long column, Sum4 sums) {
  const long count = row < results->m ? results->n - column : 0;
  if (results->is_aligned && !results->is_narrow && count >= 4) {
    __global AlignedSum4* quad =
        (__global AlignedSum4*)((__global Sum*)results->c + results->offset + row * results->stride + column);
    *quad = UPDATED(Sum4, results, sums, *quad);
  } else {
    if (count > 0) write_result(results, row, column, sums.x);
    if (count > 1) write_result(results, row, column + 1, sums.y);
    if (count > 2) write_result(results, row, column + 2, sums.z);
    if (count > 3) write_result(results, row, column + 3, sums.w);
  }
}
