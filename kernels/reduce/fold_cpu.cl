// Reduction for CPUs: one work-item folds one chunk, as chunks.hpp describes, with explicit vectors and no
// barriers. The host defines OP (a ReduceOp), WAYS and CHUNK.

// A comparison with NaN is false, so `b` wins if it is NaN, and `a` is tested for it.
#if OP == 0
#define IDENTITY (-0.0f)
#define COMBINE(a, b) (a + b)
#elif OP == 1
#define IDENTITY INFINITY
#define COMBINE(a, b) (a < b || a != a ? a : b)
#else
#define IDENTITY (-INFINITY)
#define COMBINE(a, b) (a > b || a != a ? a : b)
#endif

typedef float16 __attribute__((aligned(4))) Vector;
enum { lanes = 16 };

// Leaves the result in parts[0].
#define COMBINE_TREE(parts)                                                                         \
  _Pragma("unroll") for (int span = WAYS / 2; span > 0; span /= 2) {                                \
    _Pragma("unroll") for (int j = 0; j < span; ++j) parts[j] = COMBINE(parts[j], parts[j + span]); \
  }

// Folds `count` values into `folded`, which may be `values`, and returns how many that leaves.
// OpenCL C 1.2 needs one copy for each address space.
#define DEFINE_FOLD(name, space)                                                                            \
  static int name(space const float* values, int count, float* folded) {                                    \
    const int length = (count + WAYS - 1) / WAYS;                                                           \
    int i = 0;                                                                                              \
    for (; i + (WAYS - 1) * length + lanes <= count; i += lanes) {                                          \
      float16 parts[WAYS];                                                                                  \
      _Pragma("unroll") for (int j = 0; j < WAYS; ++j) {                                                    \
        parts[j] = *(space const Vector*)(values + i + j * length);                                         \
      }                                                                                                     \
      COMBINE_TREE(parts)                                                                                   \
      *(Vector*)(folded + i) = parts[0];                                                                    \
    }                                                                                                       \
    for (; i < length; ++i) {                                                                               \
      float parts[WAYS];                                                                                    \
      for (int j = 0; j < WAYS; ++j) parts[j] = i + j * length < count ? values[i + j * length] : IDENTITY; \
      COMBINE_TREE(parts)                                                                                   \
      folded[i] = parts[0];                                                                                 \
    }                                                                                                       \
    return length;                                                                                          \
  }
DEFINE_FOLD(fold_global, __global)
DEFINE_FOLD(fold_private, __private)

__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void reduce_chunk(__global const float* input,
                                                                          long input_offset, long count,
                                                                          __global float* output,
                                                                          long output_offset) {
  const long chunk = get_global_id(0);
  const long first = chunk * CHUNK;
  float folded[CHUNK / WAYS] __attribute__((aligned(64)));
  int left = fold_global(input + input_offset + first, (int)min(count - first, (long)CHUNK), folded);
  while (left > 1) left = fold_private(folded, left, folded);
  output[output_offset + chunk] = folded[0];
}
