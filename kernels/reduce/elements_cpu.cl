// Widening each input type to the type of the lanes, and writing results, for OpenCL on CPUs. The host
// defines LANE_TYPE as F32, F64 or I64, and LANES, the lanes in one of the CPU's vectors.
#define U8 0
#define I8 1
#define U16 2
#define I16 3
#define U32 4
#define I32 5
#define U64 6
#define I64 7
#define F16 8
#define BF16 9
#define F32 10
#define F64 11

// KEY is the signed integer of a lane's size, which is also what comparisons give.
#if LANE_TYPE == F32
#define LANE float
#define KEY int
#define LEAST_NORMAL FLT_MIN
#define GREATEST FLT_MAX
#elif LANE_TYPE == F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define LANE double
#define KEY long
#define LEAST_NORMAL DBL_MIN
#define GREATEST DBL_MAX
#else
#define LANE long
#define KEY long
#endif
#define IS_REAL (LANE_TYPE != I64)
#if IS_REAL
#define IS_NAN(vector) ((vector) != (vector))
#else
#define IS_NAN(vector) ((Keys)0)
#endif

#define PASTE(name, suffix) name##suffix
#define JOIN(name, suffix) PASTE(name, suffix)
#define WIDE(type) JOIN(type, LANES)

typedef LANE Lane;
typedef WIDE(LANE) Vector;
typedef WIDE(KEY) Keys;
#define AS_VECTOR JOIN(as_, WIDE(LANE))
#define AS_KEYS JOIN(as_, WIDE(KEY))

// A vector at any address. PoCL assembles vloadn and vstoren from narrower pieces.
#define DECLARE_UNALIGNED(type) typedef type __attribute__((aligned(1))) JOIN(unaligned_, type)
#define AT(type, place) (*(__global JOIN(unaligned_, type)*)(place))
typedef WIDE(ushort) Halves;
typedef WIDE(int) Words;
DECLARE_UNALIGNED(Vector);
DECLARE_UNALIGNED(Halves);
DECLARE_UNALIGNED(Words);
DECLARE_UNALIGNED(uchar16);
DECLARE_UNALIGNED(char16);
DECLARE_UNALIGNED(ushort16);
DECLARE_UNALIGNED(short16);
DECLARE_UNALIGNED(uint16);
DECLARE_UNALIGNED(int16);
DECLARE_UNALIGNED(ulong16);
DECLARE_UNALIGNED(long16);

typedef JOIN(LANE, 16) Row;
#ifdef __clang__
// PoCL's own conversions of long vectors go through memory.
#define CONVERTED(type, vector) __builtin_convertvector(vector, type)
#else
#define CONVERTED(type, vector) JOIN(convert_, type)(vector)
#endif
#define TO_ROW(vector) CONVERTED(JOIN(LANE, 16), vector)

#define FOR_EACH_ROW _Pragma("unroll 1") for (int row = 0; row < rows; ++row, from += source.row, ++to)

#define WIDEN_ROWS(type) FOR_EACH_ROW to[0] = TO_ROW(AT(type, from))

#if LANE_TYPE == F32
// Through an aligned copy, whatever alignment a driver's conversion assumes.
INLINE Vector from_f16(__global const char* place) {
  const Halves bits = AT(Halves, place);
  return WIDE(vload_half)(0, (const half*)&bits);
}

INLINE Vector from_bf16(__global const char* place) {
  return AS_VECTOR(CONVERTED(WIDE(uint), AT(Halves, place)) << 16);
}

#define WIDEN_HALVES(from_half)                                                              \
  _Pragma("unroll") for (int i = 0; i < group_lanes / LANES; ++i)((__global Vector*)to)[i] = \
      from_half(from + i * sizeof(Halves))
#endif

__attribute__((noinline)) void widen_groups(const struct FoldJob* job, const struct Source* groups_in,
                                            int groups, int rows, __global char* widened) {
  const struct Source source = *groups_in;
  __global Row* to = (__global Row*)widened;
  for (int group = 0; group < groups; ++group) {
    __global const char* from = start_group(&source, group);
    switch (job->input_type) {
      case I8: WIDEN_ROWS(char16); break;
      case U16: WIDEN_ROWS(ushort16); break;
      case I16: WIDEN_ROWS(short16); break;
#if LANE_TYPE == F32
      case F16: FOR_EACH_ROW WIDEN_HALVES(from_f16); break;
      case BF16: FOR_EACH_ROW WIDEN_HALVES(from_bf16); break;
#else
      case U32: WIDEN_ROWS(uint16); break;
      case I32: WIDEN_ROWS(int16); break;
#endif
#if LANE_TYPE == F64
      case U64: WIDEN_ROWS(ulong16); break;
      case I64: WIDEN_ROWS(long16); break;
#endif
    }
  }
}

#define FOR_EACH_RESULT _Pragma("unroll 1") for (long i = 0, at = first; i < count; ++i, at += step)

#if LANE_TYPE == F32
// Just under half of the last kept bit, plus that bit, carries into it when the value should round up. A NaN
// is cut short instead. Arithmetic has made it quiet, so its upper half is a NaN too.
INLINE ushort to_bf16(float value) {
  const uint bits = as_uint(value);
  return (value != value ? bits : bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}
#endif

void write_results(const struct FoldJob* job, __global char* states, int count, __global char* output,
                   long first, long step) {
  if (job->fold == fold_index) {
    __global const long* const indices = (__global const long*)(states + job->plane_bytes);
    const long unit = job->index_divisor;
    FOR_EACH_RESULT((__global long*)output)[at] = unit == 1 ? indices[i] : indices[i] / unit;
    return;
  }
  __global Lane* const values = (__global Lane*)states;
  const int plane = job->plane_bytes / sizeof(Lane);
#pragma unroll 1
  for (int i = 0; i < count; i += LANES) {
    Vector value = AS_VECTOR(AS_KEYS(AT(Vector, values + i)) ^ (KEY)job->reversal);
#if IS_REAL
    const Lane divisor = job->divisor;
    if (job->fold == fold_variance) value = AT(Vector, values + 3 * plane + i);
    if (job->fold == fold_norm) value *= sqrt(AT(Vector, values + plane + i));
    if (divisor != 1) value /= divisor;
    if (job->unsigned_zero) value += 0;
    if (job->output_type > F64) AT(Vector, values + plane + i) /= divisor;
#endif
    AT(Vector, values + i) = value;
  }
  switch (job->output_type) {
#if LANE_TYPE == F32
    case U8:
    case I8: FOR_EACH_RESULT output[at] = (int)values[i]; break;
    case U16:
    case I16: FOR_EACH_RESULT((__global short*)output)[at] = (int)values[i]; break;
    case F16: FOR_EACH_RESULT vstore_half_rte(values[i], at, (__global half*)output); break;
    case BF16: FOR_EACH_RESULT((__global ushort*)output)[at] = to_bf16(values[i]); break;
#elif LANE_TYPE == F64
    case F32: FOR_EACH_RESULT((__global float*)output)[at] = values[i]; break;
#else
    case U32:
    case I32: FOR_EACH_RESULT((__global int*)output)[at] = values[i]; break;
    case U64:
#endif
    case LANE_TYPE: FOR_EACH_RESULT((__global Lane*)output)[at] = values[i]; break;
    default:
      FOR_EACH_RESULT {
        ((__global Lane*)output)[2 * at] = values[i];
        ((__global Lane*)output)[2 * at + 1] = values[plane + i];
      }
  }
}
