// Pairwise sums, for CUDA. pairwise_tiles.h says who adds what and why that is fast.
#include "kernels/reduce/elements.cuh"
#include "kernels/reduce/pairwise_job.h"

namespace {

template <typename Real>
struct Pairwise {
  using Value = Real;
  INLINE Value absolute(Value value) { return fabs(value); }

  // clang-format off
#include "kernels/reduce/pairwise_terms.h"
#include "kernels/reduce/pairwise_tiles.h"
  // clang-format on
};

}  // namespace

#define KERNEL(NAME, REAL)                                                                \
  extern "C" __global__ void __launch_bounds__(reduce_threads, 4) reduce_pairwise_##NAME( \
      const PairwiseTileJob job, const REAL* input, const REAL* other, REAL* output) {    \
    __shared__ REAL slots[Pairwise<REAL>::padded_slots];                                  \
    Pairwise<REAL>::add_tile(&job, blockIdx.x, input, other, output, slots);              \
  }

KERNEL(f32, float)
KERNEL(f64, double)
