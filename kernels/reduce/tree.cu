// Sum, minimum and maximum of f32.
//
// A block owns a run of tiles. Each thread loads its 16 values of a tile before it uses any, which keeps
// enough bytes in flight to saturate the memory, and folds them as a tree. Shuffles then fold the warp, and
// shared memory the block. The order depends on the indices alone, so a sum has the same bits on every run.
#include "kernels/reduce/job.h"

namespace {

struct Sum {
  __device__ static float identity() { return 0; }
  __device__ static float fold(float x, float y) { return x + y; }
};

// A NaN wins, which fminf and fmaxf would not let it.
struct Min {
  __device__ static float identity() { return INFINITY; }
  __device__ static float fold(float x, float y) { return x < y || isnan(x) ? x : y; }
};

struct Max {
  __device__ static float identity() { return -INFINITY; }
  __device__ static float fold(float x, float y) { return x > y || isnan(x) ? x : y; }
};

template <typename Op>
__device__ float fold_quad(float4 quad) {
  return Op::fold(Op::fold(quad.x, quad.y), Op::fold(quad.z, quad.w));
}

/// This thread's share of a tile that has `count` elements, or more.
template <typename Op>
__device__ float fold_tile(const float* tile, int64_t count, bool aligned) {
  static_assert(reduce_loads == 4);
  float4 quads[reduce_loads];
  if (aligned && count >= reduce_tile) {
#pragma unroll
    for (int i = 0; i < reduce_loads; ++i)
      quads[i] = reinterpret_cast<const float4*>(tile)[i * reduce_threads + threadIdx.x];
  } else {
    const auto value = [&](int index) { return index < count ? tile[index] : Op::identity(); };
#pragma unroll
    for (int i = 0; i < reduce_loads; ++i) {
      const int first = 4 * (i * reduce_threads + threadIdx.x);
      quads[i] = {value(first), value(first + 1), value(first + 2), value(first + 3)};
    }
  }
  return fold_quad<Op>(
      {fold_quad<Op>(quads[0]), fold_quad<Op>(quads[1]), fold_quad<Op>(quads[2]), fold_quad<Op>(quads[3])});
}

/// The result is in the first of each `lanes` lanes.
template <typename Op>
__device__ float fold_lanes(float value, int lanes) {
#pragma unroll
  for (int apart = lanes / 2; apart > 0; apart /= 2)
    value = Op::fold(value, __shfl_down_sync(~0U, value, apart));
  return value;
}

template <typename Op>
__device__ void reduce_span(const ReduceJob& job, const float* input, float* output) {
  constexpr int warps = reduce_threads / 32;
  __shared__ float of_warp[warps];

  const int64_t begin = blockIdx.x * job.span;
  const int64_t end = min(begin + job.span, job.count);
  float value = Op::identity();
  for (int64_t first = begin; first < end; first += reduce_tile) {
    value = Op::fold(value, fold_tile<Op>(input + job.input_offset + first, end - first, job.aligned != 0));
  }

  value = fold_lanes<Op>(value, 32);
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  value = fold_lanes<Op>(of_warp[threadIdx.x % warps], warps);
  if (threadIdx.x == 0) output[job.output_offset + blockIdx.x] = value;
}

}  // namespace

#define REDUCE_KERNEL(NAME, OP)                                      \
  extern "C" __global__ void __launch_bounds__(reduce_threads)       \
      NAME(const ReduceJob job, const float* input, float* output) { \
    reduce_span<OP>(job, input, output);                             \
  }

REDUCE_KERNEL(reduce_sum, Sum)
REDUCE_KERNEL(reduce_min, Min)
REDUCE_KERNEL(reduce_max, Max)
