// CUDA's way into pieces.h, which says who owns what and why that is fast.
#include "kernels/elementwise/job.h"
#include "kernels/walk/elements.h"

namespace troika::kernels {

template <typename Part, int parts>
struct Mapper {
#include "kernels/walk/arithmetic.h"
#include "kernels/walk/pieces.h"
//
#include "kernels/common/real_bits.h"
#include "kernels/elementwise/functions.h"
//
#include "kernels/elementwise/complexes.h"
#include "kernels/elementwise/operations.h"
#include "kernels/elementwise/pieces.h"
};

#define KERNEL(NAME, BLOCKS, ...)                                                                 \
  extern "C" __global__ void __launch_bounds__(256, BLOCKS)                                       \
      elementwise_##NAME(const __grid_constant__ ElementwiseJob job, char* output, const char* a, \
                         const char* b, const char* c) {                                          \
    Mapper<__VA_ARGS__>::map_piece(&job, output, a, b, c);                                        \
  }

KERNEL(i32, 4, int32_t, 1)
KERNEL(i64, 4, int64_t, 1)
KERNEL(f32, 4, float, 1)
KERNEL(f64, 4, double, 1)
KERNEL(c32, 4, float, 2)
KERNEL(c64, 4, double, 2)

}  // namespace troika::kernels
