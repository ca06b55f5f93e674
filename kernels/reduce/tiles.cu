// Every reduction, for CUDA. share.h says who reads what and why that is fast, and folds.h has the
// arithmetic.
//
// Here the lanes of a line merge their states in a tree: through shared memory between warps, and by shuffles
// within one. On Hopper, the blocks of a cluster then merge theirs through each other's shared memory,
// which saves arrays of middling size a second launch. The order is fixed, so a result has the same bits on
// every run.
#include "kernels/reduce/elements.cuh"

namespace {

// OpenCL compiles share.h once a program. Here it is the body of one class template for each fold.
#define FOLD_CLASS(NAME)                                                 \
  template <int ENCODING, typename Word, typename Value, typename Total> \
  struct NAME

// clang-format off
#define FOLD FOLD_SUM
FOLD_CLASS(Sum) { ELEMENT_MEMBERS
#include "kernels/reduce/share.h"
};
#undef FOLD
#define FOLD FOLD_DOT
FOLD_CLASS(Dot) { ELEMENT_MEMBERS
#include "kernels/reduce/share.h"
};
#undef FOLD
#define FOLD FOLD_SELECT
FOLD_CLASS(Select) { ELEMENT_MEMBERS
#include "kernels/reduce/share.h"
};
#undef FOLD
#define FOLD FOLD_VARIANCE
FOLD_CLASS(Variance) { ELEMENT_MEMBERS
#include "kernels/reduce/share.h"
};
#undef FOLD
#define FOLD FOLD_NORM
FOLD_CLASS(Norm) { ELEMENT_MEMBERS
#include "kernels/reduce/share.h"
};
#undef FOLD
#define FOLD FOLD_REAL_SUM
FOLD_CLASS(RealSum) { ELEMENT_MEMBERS
#include "kernels/reduce/share.h"
};
#undef FOLD
// clang-format on

template <typename State>
INLINE State shuffled_down(State state, int apart) {
  uint32_t words[sizeof(State) / 4];
  memcpy(words, &state, sizeof(State));
#pragma unroll
  for (uint32_t& word : words) word = __shfl_down_sync(~0U, word, apart);
  memcpy(&state, words, sizeof(State));
  return state;
}

template <typename Fold>
INLINE void reduce_block(const ReduceJob* job, const void* input, const void* other, void* output) {
  using State = typename Fold::State;
  static_assert(sizeof(State) <= Fold::max_state_bytes);
  __shared__ State of_thread[reduce_threads];
  const int thread = threadIdx.x;
  if (job->has_short_lines) return Fold::reduce_short_lines(job, blockIdx.x, thread, input, other, output);
  const auto share = Fold::share_of(job, blockIdx.x, thread);
  State state = Fold::fold_share(job, &share, input, other);

#pragma unroll 1
  for (int apart = share.farthest; apart >= share.nearest; apart /= 2) {
    State above;
    if (apart >= 32) {
      // Each thread hands over once, so no place is written twice.
      const int among_lanes = thread & (2 * share.farthest - 1);
      if (among_lanes >= apart && among_lanes < 2 * apart) of_thread[thread] = state;
      __syncthreads();
      if (among_lanes >= apart) continue;
      above = of_thread[thread + apart];
    } else {
      above = shuffled_down(state, apart);
    }
    state = Fold::merge(state, above);
  }
  bool leads = Fold::leads(&share);

#if __CUDA_ARCH__ >= 900
  if (job->clustered) {
    const auto meet = [] {
      __cluster_barrier_arrive();
      __cluster_barrier_wait();
    };
    if (leads) of_thread[thread] = state;
    meet();
    leads = leads && share.slice == 0;
    state = Fold::empty_state();
#pragma unroll 1
    for (int first = 0; leads && first < reduce_cluster_slices; first += Fold::states_at_once) {
      State of_slice[Fold::states_at_once];
#pragma unroll
      for (int i = 0; i < Fold::states_at_once; ++i)
        of_slice[i] = *static_cast<const State*>(__cluster_map_shared_rank(&of_thread[thread], first + i));
      state = Fold::merge(state, Fold::merge_tree(of_slice, Fold::states_at_once));
    }
    meet();  // A block's shared memory lasts only as long as it runs.
  }
#else
  if (job->clustered) __trap();  // Hopper was given code for an older GPU.
#endif
  if (leads) Fold::deliver(job, &share, blockIdx.x, state, output);
}

}  // namespace

#define KERNEL(NAME, FOLD, ...)                                                                \
  extern "C" __global__ void __launch_bounds__(reduce_threads)                                 \
      reduce_##NAME(const ReduceJob job, const void* input, const void* other, void* output) { \
    reduce_block<FOLD<__VA_ARGS__>>(&job, input, other, output);                               \
  }

#define FLOATING_KERNELS(NAME, ENCODING, WORD, REAL)            \
  KERNEL(sum_##NAME, Sum, ENCODING, WORD, REAL, REAL)           \
  KERNEL(dot_##NAME, Dot, ENCODING, WORD, REAL, REAL)           \
  KERNEL(select_##NAME, Select, ENCODING, WORD, REAL, REAL)     \
  KERNEL(variance_##NAME, Variance, ENCODING, WORD, REAL, REAL) \
  KERNEL(norm_##NAME, Norm, ENCODING, WORD, REAL, REAL)

#define COMPLEX_KERNELS(NAME, NUMBER)                               \
  KERNEL(sum_##NAME, Sum, ENCODING_COMPLEX, NUMBER, NUMBER, NUMBER) \
  KERNEL(dot_##NAME, Dot, ENCODING_COMPLEX, NUMBER, NUMBER, NUMBER)

// A batch is worked on in 32 bits wherever that is exact.
#define INTEGER_KERNELS(NAME, WORD, SUM, PRODUCT, KEY, REAL)              \
  KERNEL(sum_##NAME, Sum, ENCODING_INTEGER, WORD, SUM, uint64_t)          \
  KERNEL(dot_##NAME, Dot, ENCODING_INTEGER, WORD, PRODUCT, uint64_t)      \
  KERNEL(select_##NAME, Select, ENCODING_INTEGER, WORD, KEY, KEY)         \
  KERNEL(variance_##NAME, Variance, ENCODING_INTEGER, WORD, REAL, double) \
  KERNEL(real_sum_##NAME, RealSum, ENCODING_INTEGER, WORD, REAL, double)

FLOATING_KERNELS(half16, ENCODING_HALF, uint16_t, float)
FLOATING_KERNELS(real32, ENCODING_REAL, float, float)
FLOATING_KERNELS(real64, ENCODING_REAL, double, double)
COMPLEX_KERNELS(complex64, Complex<float>)
COMPLEX_KERNELS(complex128, Complex<double>)
INTEGER_KERNELS(integer8, uint8_t, int32_t, int32_t, uint32_t, int32_t)
INTEGER_KERNELS(integer16, uint16_t, int32_t, uint64_t, uint32_t, double)
INTEGER_KERNELS(integer32, uint32_t, uint64_t, uint64_t, uint32_t, double)
INTEGER_KERNELS(integer64, uint64_t, uint64_t, uint64_t, uint64_t, double)
