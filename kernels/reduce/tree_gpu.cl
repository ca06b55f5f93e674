// Sum, minimum and maximum of f32, for any vendor's GPU.
//
// A work-group owns a run of tiles. Each work-item loads its 16 values of a tile before it uses any, which
// keeps enough bytes in flight to saturate the memory, and folds them as a tree. Local memory then folds the
// group, four to one between barriers. The order depends on the indices alone, so a sum has the same bits on
// every run.

enum { op_sum, op_min, op_max };

INLINE float identity(int op) { return op == op_sum ? 0 : op == op_min ? INFINITY : -INFINITY; }

// A NaN wins, which fmin and fmax would not let it.
INLINE float fold(int op, float x, float y) {
  if (op == op_sum) return x + y;
  return (op == op_min ? x < y : x > y) || isnan(x) ? x : y;
}

INLINE float fold_quad(int op, float4 quad) {
  return fold(op, fold(op, quad.x, quad.y), fold(op, quad.z, quad.w));
}

// This work-item's share of a tile that has `count` elements, or more.
INLINE float fold_tile(int op, __global const float* tile, long count, bool aligned) {
  const int item = get_local_id(0);
  float4 quads[reduce_loads];
  if (aligned && count >= reduce_tile) {
#pragma unroll
    for (int i = 0; i < reduce_loads; ++i)
      quads[i] = ((__global const float4*)tile)[i * reduce_threads + item];
  } else {
#pragma unroll
    for (int i = 0; i < reduce_loads; ++i) {
      const int at = 4 * (i * reduce_threads + item);
      quads[i] = (float4)(at < count ? tile[at] : identity(op), at + 1 < count ? tile[at + 1] : identity(op),
                          at + 2 < count ? tile[at + 2] : identity(op),
                          at + 3 < count ? tile[at + 3] : identity(op));
    }
  }
  return fold_quad(op, (float4)(fold_quad(op, quads[0]), fold_quad(op, quads[1]), fold_quad(op, quads[2]),
                                fold_quad(op, quads[3])));
}

INLINE void reduce_span(int op, struct ReduceJob job, __global const float* input, __global float* output,
                        __local float* of_item) {
  const long begin = get_group_id(0) * job.span;
  const long end = min(begin + job.span, job.count);
  float value = identity(op);
  for (long first = begin; first < end; first += reduce_tile) {
    value = fold(op, value, fold_tile(op, input + job.input_offset + first, end - first, job.aligned));
  }

  __local float* mine = of_item + get_local_id(0);
  *mine = value;
#pragma unroll
  for (int apart = reduce_threads / 4; apart > 0; apart /= 4) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) < apart)
      *mine = fold_quad(op, (float4)(mine[0], mine[apart], mine[2 * apart], mine[3 * apart]));
  }
  if (get_local_id(0) == 0) output[job.output_offset + get_group_id(0)] = *mine;
}

#define REDUCE_KERNEL(NAME, OP)                                                          \
  __kernel __attribute__((reqd_work_group_size(reduce_threads, 1, 1))) void NAME(        \
      const struct ReduceJob job, __global const float* input, __global float* output) { \
    __local float of_item[reduce_threads];                                               \
    reduce_span(OP, job, input, output, of_item);                                        \
  }

REDUCE_KERNEL(reduce_sum, op_sum)
REDUCE_KERNEL(reduce_min, op_min)
REDUCE_KERNEL(reduce_max, op_max)
