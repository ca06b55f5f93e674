// CUDA's way into pieces.h, which says who owns what.
#include "kernels/take/job.h"
#include "kernels/walk/elements.h"

namespace troika::kernels {

template <typename Part = int64_t, int parts = 1>
struct Taker {
#include "kernels/walk/arithmetic.h"
#include "kernels/walk/pieces.h"
//
#include "kernels/take/indices.h"
#include "kernels/take/pieces.h"
};

extern "C" __global__ void __launch_bounds__(256)
    take(const __grid_constant__ Walk walk, const TakeJob job, char* __restrict__ output,
         const char* __restrict__ input, const char* __restrict__ indices) {
  Taker<>::take_piece(&walk, job, output, input, indices);
}

}  // namespace troika::kernels
