// Every reduction, for CUDA. share.h says who reads what and why that is fast, and folds.h has the
// arithmetic.
//
// Here the lanes of a line merge their states in a tree: through shared memory between warps, and by shuffles
// within one. Blocks that share lines count themselves as they finish, and the last one merges the states of
// all, which saves a second launch. Whichever block that is, the order is the same, so a result has the same
// bits on every run.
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

/// Leaves the merged state with the thread that leads.
template <typename Fold, typename State = typename Fold::State>
INLINE State merge_lanes(const typename Fold::Share& share, State state, State* of_thread) {
  const int thread = threadIdx.x;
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
  return state;
}

/// Whether the others of `count` blocks have all been here. If so, it sees what they wrote, and `counter` is
/// 0 again.
INLINE bool is_last(unsigned* counter, unsigned count, bool has_written) {
  if (has_written) __threadfence();
  __syncthreads();
  if (__syncthreads_or(threadIdx.x == 0 && atomicInc(counter, count - 1) == count - 1) == 0) return false;
  __threadfence();
  return true;
}

template <typename Fold>
INLINE void reduce_block(const ReduceJob* job, const void* input, const void* other, void* output,
                         void* results, unsigned* counters) {
  using State = typename Fold::State;
  static_assert(sizeof(State) <= Fold::max_state_bytes);
  __shared__ State of_thread[reduce_threads];
  const int thread = threadIdx.x;
  if (job->has_short_lines) return Fold::reduce_short_lines(job, blockIdx.x, thread, input, other, output);
  const auto share = Fold::share_of(job, blockIdx.x, thread);
  const bool leads = Fold::leads(&share);
  State state = merge_lanes<Fold>(share, Fold::fold_share(job, &share, input, other), of_thread);
  if (leads) Fold::deliver(job, &share, blockIdx.x, state, output);

  const bool joined = job->layout.joined;
  if (!job->last_merges ||
      !is_last(counters + (joined ? 0 : share.group), joined ? gridDim.x : job->slices, leads))
    return;
  const bool has_line = joined || share.line < job->layout.lines;
  const int64_t step = joined ? 1 : job->state_slice_step;
  const int64_t first = joined ? thread : share.line * job->state_line_step + share.lane * step;
  const int left = joined ? gridDim.x - thread : has_line ? job->slices - share.lane : 0;
  state = Fold::fold_states(static_cast<const State*>(output) + first, step,
                            joined ? reduce_threads : 1 << job->lane_bits, left);
  state = merge_lanes<Fold>(share, state, of_thread);
  if (leads && has_line)
    Fold::finish(job, state, results, job->layout.first.result + (joined ? 0 : share.place.result));
}

}  // namespace

// `output` takes states or results. Where the last block merges the states, it writes to `results`.
#define KERNEL(NAME, FOLD, ...)                                                                             \
  extern "C" __global__ void __launch_bounds__(reduce_threads)                                              \
      reduce_##NAME(const ReduceJob job, const void* input, const void* other, void* output, void* results, \
                    unsigned* counters) {                                                                   \
    reduce_block<FOLD<__VA_ARGS__>>(&job, input, other, output, results, counters);                         \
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
