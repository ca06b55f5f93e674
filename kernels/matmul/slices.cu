// Adds up the slices of a product whose k was shared among blocks, in an order that depends only on indices.
//
// A block owns a run of quads of C. Its threads form groups, each of which adds every so-manyth slice, so
// that a small C with hundreds of slices still keeps many loads in flight. The first group then adds the
// groups' sums.
#include "kernels/matmul/elements.cuh"

namespace {

template <typename Element, typename Sum = SumOf<Element>>
__device__ void add_slices(const MatmulJob& job, Sum alpha, Sum beta, int64_t quads,
                           const Quad<Sum>* __restrict__ slices, void* __restrict__ c) {
  __shared__ Quad<Sum> group_sums[slice_threads];
  const auto add = [](Quad<Sum>& sum, Quad<Sum> term) {
#pragma unroll
    for (int i = 0; i < 4; ++i) sum.values[i] += term.values[i];
  };

  const int64_t quads_a_row = (job.n + 3) / 4;
  const int64_t quads_a_matrix = job.m * quads_a_row;
  const int64_t quad = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const int64_t matrix = quad / quads_a_matrix;
  const int64_t in_matrix = quad % quads_a_matrix;

  Quad<Sum> sum{};
  if (quad < quads) {
#pragma unroll 4
    for (unsigned slice = threadIdx.y; slice < job.slices; slice += blockDim.y) {
      add(sum, slices[(matrix * job.slices + slice) * quads_a_matrix + in_matrix]);
    }
  }
  group_sums[threadIdx.y * blockDim.x + threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.y != 0 || quad >= quads) return;

  for (unsigned group = 1; group < blockDim.y; ++group)
    add(sum, group_sums[group * blockDim.x + threadIdx.x]);
  const Results results = results_of<Element>(&job, c, matrix, alpha, beta);
  write_quad(&results, in_matrix / quads_a_row, in_matrix % quads_a_row * 4, sum.values);
}

}  // namespace

#define KERNEL(TYPE)                                                                                    \
  extern "C" __global__ void __launch_bounds__(slice_threads) add_slices_##TYPE(                        \
      const __grid_constant__ MatmulJob job, SumOf<TYPE> alpha, SumOf<TYPE> beta, int64_t quads,        \
      const Quad<SumOf<TYPE>>* __restrict__ slices, void* __restrict__ c, const int* flag, int value) { \
    if (holds(flag, value)) add_slices<TYPE>(job, alpha, beta, quads, slices, c);                       \
  }
KERNEL(f16)
KERNEL(bf16)
KERNEL(f32)
KERNEL(f64)
