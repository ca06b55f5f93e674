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

// Leaves the result in parts[0].
INLINE void combine_tree(float16* parts) {
#pragma unroll
  for (int span = WAYS / 2; span > 0; span /= 2) {
#pragma unroll
    for (int j = 0; j < span; ++j) parts[j] = COMBINE(parts[j], parts[j + span]);
  }
}

// Folds `count` values into `folded`, and returns how many that leaves. The first fold reads `input`, and
// later ones `folded` itself: in OpenCL C 1.2 no pointer can stand for both.
INLINE int fold(bool first, __global const float* input, int count, float* folded) {
  const int length = (count + WAYS - 1) / WAYS;
  float16 parts[WAYS];
  int i = 0;
  for (; i + (WAYS - 1) * length + 16 <= count; i += 16) {
#pragma unroll
    for (int j = 0; j < WAYS; ++j) {
      const int at = i + j * length;
      parts[j] = first ? LOAD16(__global, input + at) : LOAD16(__private, folded + at);
    }
    combine_tree(parts);
    STORE16(__private, folded + i, parts[0]);
  }
  for (; i < length; ++i) {
#pragma unroll
    for (int j = 0; j < WAYS; ++j) {
      const int at = i + j * length;
      parts[j] = at >= count ? IDENTITY : first ? input[at] : folded[at];
    }
    combine_tree(parts);
    folded[i] = parts[0].s0;
  }
  return length;
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void reduce_chunk(__global const float* input,
                                                                          long input_offset, long count,
                                                                          __global float* output,
                                                                          long output_offset) {
  const long chunk = get_global_id(0);
  const long start = chunk * CHUNK;
  float folded[CHUNK / WAYS] __attribute__((aligned(64)));
  int left = fold(true, input + input_offset + start, (int)min(count - start, (long)CHUNK), folded);
  while (left > 1) left = fold(false, input, left, folded);
  output[output_offset + chunk] = folded[0];
}
