// Reduction for CPUs: one work-item folds one chunk, as chunks.hpp describes, with explicit vectors and no
// barriers. The host defines OP (a ReduceOp), ROWS, CHUNK and AHEAD.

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

enum { columns = 16, group = ROWS * columns };

// The balanced tree over `count` vectors, which it overwrites.
INLINE float16 combine_tree(float16* rows, int count) {
#pragma unroll
  for (int span = 1; span < count; span *= 2) {
#pragma unroll
    for (int i = 0; i < count; i += 2 * span) rows[i] = COMBINE(rows[i], rows[i + span]);
  }
  return rows[0];
}

// Folds `count` values into `folded`, and returns how many that leaves. The first fold reads `input`, and
// later ones `folded` itself: in OpenCL C 1.2 no pointer can stand for both.
INLINE int fold(bool first, __global const float* input, int count, float* folded) {
  int read = 0;
  for (; read + group <= count; read += group) {
    float16 rows[ROWS];
#pragma unroll
    for (int i = 0; i < ROWS; ++i) {
      const int at = read + i * columns;
      if (first) fetch_ahead(input + at + AHEAD);
      rows[i] = first ? LOAD16(__global, input + at) : LOAD16(__private, folded + at);
    }
    STORE16(__private, folded + read / ROWS, combine_tree(rows, ROWS));
  }
  if (read == count) return read / ROWS;

  float16 padded[ROWS];
  for (int i = 0; i < ROWS; ++i) padded[i] = IDENTITY;
  for (int at = read; at < count; ++at) ((float*)padded)[at - read] = first ? input[at] : folded[at];
  STORE16(__private, folded + read / ROWS, combine_tree(padded, ROWS));
  return read / ROWS + columns;
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void reduce_chunk(__global const float* input,
                                                                          long input_offset, long count,
                                                                          __global float* output,
                                                                          long output_offset) {
  const long chunk = get_global_id(0);
  const long start = chunk * CHUNK;
  float folded[CHUNK / ROWS] __attribute__((aligned(64)));
  int left = fold(true, input + input_offset + start, (int)min(count - start, (long)CHUNK), folded);
  while (left > columns) left = fold(false, input, left, folded);
  float16 last[columns];
  for (int i = 0; i < columns; ++i) last[i] = folded[i];
  output[output_offset + chunk] = combine_tree(last, columns).s0;
}
