// Brings A and B, in one launch, into the form that the fast kernels read: lines that are aligned,
// or also transposed, or split into bf16 parts.
//
// A block owns a square of one operand. Each thread starts all of its loads before its first store, and a
// warp always touches adjacent elements, so any alignment runs at nearly the memory's speed.
#include "kernels/matmul/elements.cuh"
#include "kernels/matmul/repack.h"
#include "kernels/matmul/wgmma_layout.h"

namespace {

constexpr int lines_apart = repack_threads / repack_side;
constexpr int thread_lines = repack_side / lines_apart;

/// One thread's elements of its block's square: one from every few lines.
template <typename T>
struct Share {
  const Repacking& job;
  int64_t matrix;
  int64_t first_line;
  int64_t first_element;
  unsigned line = threadIdx.x / repack_side;
  unsigned element = threadIdx.x % repack_side;
  T values[thread_lines];

  __device__ Share(const Repacking& operand, unsigned block, const T* __restrict__ source)
      : job{operand},
        matrix{block / job.squares_across / job.squares_down},
        first_line{int64_t{block / job.squares_across % job.squares_down} * repack_side},
        first_element{int64_t{block % job.squares_across} * repack_side} {
    source +=
        job.offset + matrix * job.batch_stride + (first_line + line) * job.stride + first_element + element;
    const int count = valid(job.lines - first_line, job.length - first_element);
#pragma unroll
    for (int i = 0; i < thread_lines; ++i) values[i] = i < count ? source[i * lines_apart * job.stride] : T{};
  }

  /// How many of this thread's elements lie within so many lines of such a length.
  __device__ int valid(int64_t lines, int64_t length) const {
    return element < length
               ? static_cast<int>(min(lines, int64_t{repack_side}) - line + lines_apart - 1) / lines_apart
               : 0;
  }

  /// Calls `write` with each element's index in matrix `target`, and its value.
  template <typename Write>
  __device__ void for_each(int64_t target, const Write& write) const {
    const bool turns = job.transposes != 0;
    const int64_t lines = turns ? job.length : job.lines;
    const int64_t top = turns ? first_element : first_line;
    const int64_t left = turns ? first_line : first_element;
    const int64_t first = (target * lines + top + line) * job.pitch + left + element;
    const int count = valid(lines - top, (turns ? job.lines : job.length) - left);
#pragma unroll
    for (int i = 0; i < thread_lines; ++i) {
      if (i < count) write(first + i * lines_apart * job.pitch, values[i]);
    }
  }

  __device__ void transpose() {
    __shared__ T square[repack_side][repack_side + 1];
#pragma unroll
    for (int i = 0; i < thread_lines; ++i) square[line + i * lines_apart][element] = values[i];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < thread_lines; ++i) values[i] = square[element][line + i * lines_apart];
  }
};

template <typename T>
__device__ void repack(const Repacking& job, unsigned block, const T* __restrict__ source,
                       T* __restrict__ target) {
  Share<T> share{job, block, source};
  if constexpr (sizeof(T) == 4) {
    if (job.transposes != 0) share.transpose();
  }
  share.for_each(share.matrix, [&](int64_t index, T value) { target[index] = value; });
}

/// Three bf16 parts hold an f32 exactly. Between these magnitudes, no product of parts under- or overflows.
constexpr float least_split = 0x1p-50F;
constexpr float greatest_split = 0x1p50F;

/// Sets `unfit` if a value cannot be split.
__device__ void split(const Repacking& job, unsigned block, const f32* __restrict__ source,
                      bf16* __restrict__ target, int* unfit) {
  const Share<f32> share{job, block, source};
  bool all_fit = true;
  share.for_each(share.matrix * wgmma::parts, [&](int64_t index, f32 value) {
    all_fit &= value == 0 || (fabsf(value) >= least_split && fabsf(value) <= greatest_split);
#pragma unroll
    for (int i = 0; i < wgmma::parts; ++i) {
      const auto part = static_cast<bf16>(value);
      target[index + i * job.lines * job.pitch] = part;
      value -= static_cast<f32>(part);
    }
  });
  if (__syncthreads_and(all_fit) == 0 && threadIdx.x == 0) atomicOr(unfit, 1);
}

}  // namespace

// A's blocks come first, and then B's.
#define REPACK_KERNEL(BYTES, T)                                                                        \
  extern "C" __global__ void __launch_bounds__(repack_threads)                                         \
      repack_##BYTES(const __grid_constant__ Repacking a_job, const __grid_constant__ Repacking b_job, \
                     const T* a, const T* b, T* a_target, T* b_target) {                               \
    if (blockIdx.x < a_job.blocks) return repack(a_job, blockIdx.x, a, a_target);                      \
    repack(b_job, blockIdx.x - a_job.blocks, b, b_target);                                             \
  }
REPACK_KERNEL(2, uint16_t)
REPACK_KERNEL(4, uint32_t)
REPACK_KERNEL(8, uint64_t)

extern "C" __global__ void __launch_bounds__(repack_threads)
    split_f32(const __grid_constant__ Repacking a_job, const __grid_constant__ Repacking b_job, const f32* a,
              const f32* b, bf16* a_target, bf16* b_target, int* unfit) {
  if (blockIdx.x < a_job.blocks) return split(a_job, blockIdx.x, a, a_target, unfit);
  split(b_job, blockIdx.x - a_job.blocks, b, b_target, unfit);
}
