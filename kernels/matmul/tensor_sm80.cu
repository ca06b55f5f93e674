// The mma.sync kernel of mma_tile.h, for each type, tile and layout.
#if __CUDA_ARCH__ >= 800

#include "kernels/matmul/cuda_tiles.h"
#include "kernels/matmul/elements.cuh"
#include "kernels/matmul/mma_instructions.h"

namespace {

template <typename Element, int FORM, int ROWS, int COLUMNS, int DEPTH, int WARP_ROWS, int WARP_COLUMNS,
          int STAGES, bool A_ROW_MAJOR, bool B_ROW_MAJOR>
struct Tile {
  using Sum = SumOf<Element>;
  using Output = Results<Element>;

#include "kernels/matmul/mma_tile.h"

  static_assert(threads / 2 * staging_pitch * sizeof(Sum) <= STAGES * stage_bytes && instructions % 2 == 0);

  INLINE void run(const MatmulJob& job, Sum alpha, Sum beta, const Element* a, const Element* b, void* c) {
    extern __shared__ __align__(128) uint4 memory[];
    const MatmulShare share = matmul_share(&job, blockIdx.x, ROWS, COLUMNS);
    const Output results = results_of<Element>(&job, c, share.output, alpha, beta);
    multiply_tile(&job, share, threadIdx.x, a, b, &results, reinterpret_cast<Sum*>(memory),
                  __cvta_generic_to_shared(memory));
  }
};

}  // namespace

#define KERNEL(LAYOUT, A_ROW_MAJOR, B_ROW_MAJOR, TYPE, FORM, ROWS, COLUMNS, DEPTH, WARP_ROWS, WARP_COLUMNS, \
               STAGES, BLOCKS, ...)                                                                         \
  extern "C" __global__ void __launch_bounds__(32 * (ROWS / WARP_ROWS) * (COLUMNS / WARP_COLUMNS), BLOCKS)  \
      FORM##_##ROWS##x##COLUMNS##x##DEPTH##_##LAYOUT(const __grid_constant__ MatmulJob job,                 \
                                                     SumOf<TYPE> alpha, SumOf<TYPE> beta, const TYPE* a,    \
                                                     const TYPE* b, void* c) {                              \
    Tile<TYPE, FORM, ROWS, COLUMNS, DEPTH, WARP_ROWS, WARP_COLUMNS, STAGES, A_ROW_MAJOR, B_ROW_MAJOR>::run( \
        job, alpha, beta, a, b, c);                                                                         \
  }
#define KERNELS(...) FOR_EACH_LAYOUT(KERNEL, __VA_ARGS__)
TROIKA_MMA_TILES(KERNELS)
#if __CUDA_ARCH__ == 900
TROIKA_HOPPER_MMA_TILES(KERNELS)
#endif

#endif
