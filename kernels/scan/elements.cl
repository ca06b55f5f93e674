// The types of an OpenCL program, for GPUs and CPUs alike. The host defines WORD_BYTES and IS_INTEGER.

#define PASTE(first, second) first##second
#define JOIN(first, second) PASTE(first, second)

#if WORD_BYTES == 8
#define WORD ulong
#else
#define WORD uint
#endif

#if IS_INTEGER
#define VALUE WORD
#elif WORD_BYTES == 8
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define VALUE double
#else
#define VALUE float
#endif

typedef VALUE Value;  // What is added.
typedef WORD Word;    // Its bits.
#define is_integer IS_INTEGER

INLINE Word add(Word first, Word second) {
  return JOIN(as_, WORD)(JOIN(as_, VALUE)(first) + JOIN(as_, VALUE)(second));
}

INLINE uint take_ticket(__global uint* counter) { return atomic_inc(counter); }
