// CUDA's way into pieces.h, which says who makes what.
#include <type_traits>

#include "kernels/random/dialect.h"
#include "kernels/random/job.h"

namespace troika::kernels::drawing {

template <typename Real>
struct Generator {
  using Bits = std::conditional_t<sizeof(Real) == 8, uint64_t, uint32_t>;

#include "kernels/common/real_bits.h"
#include "kernels/random/integers.h"
#include "kernels/random/philox.h"
#include "kernels/random/reals.h"
//
#include "kernels/random/pieces.h"
};

extern "C" __global__ void __launch_bounds__(256) random_pieces32(const RandomJob job, uint8_t* output) {
  Generator<float>::fill_pieces(&job, blockIdx.x, blockDim.x, threadIdx.x, output);
}

extern "C" __global__ void __launch_bounds__(256) random_pieces64(const RandomJob job, uint8_t* output) {
  Generator<double>::fill_pieces(&job, blockIdx.x, blockDim.x, threadIdx.x, output);
}

}  // namespace troika::kernels::drawing
