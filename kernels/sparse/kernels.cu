// The sparse kernels for CUDA. product_gpu.h and polling.cuh say who owns what and why that is fast.
#include "kernels/sparse/job.h"

namespace troika::kernels {

template <typename Real>
struct Sparse {
#include "kernels/common/real.h"
#include "kernels/sparse/rows.h"
//
#include "kernels/sparse/polling.cuh"
#include "kernels/sparse/product_gpu.h"
};

#define KERNEL(THREADS, BLOCKS) extern "C" __global__ void __launch_bounds__(THREADS, BLOCKS)
#define KERNELS_FOR(TYPE, Real)                                            \
  KERNEL(tile_rows, 8) sparse_vector_##TYPE(PRODUCT_PARAMETERS(Real)) {    \
    __shared__ Sparse<Real>::VectorRoom room;                              \
    Sparse<Real>::multiply_vector(PRODUCT_ARGUMENTS, &room);               \
  }                                                                        \
  KERNEL(tile_rows, 4) sparse_panel_##TYPE(PRODUCT_PARAMETERS(Real)) {     \
    __shared__ Sparse<Real>::PanelRoom room;                               \
    Sparse<Real>::multiply_panel(PRODUCT_ARGUMENTS, &room);                \
  }                                                                        \
  KERNEL(row_chains, 1) sparse_join_##TYPE(JOIN_PARAMETERS(Real)) {        \
    __shared__ Real chains[row_chains];                                    \
    Sparse<Real>::join_pieces(JOIN_ARGUMENTS, chains);                     \
  }                                                                        \
  KERNEL(level_threads, 4) sparse_levels_##TYPE(LEVELS_PARAMETERS(Real)) { \
    Sparse<Real>::solve_all_levels(LEVELS_ARGUMENTS);                      \
  }

KERNELS_FOR(f32, float)
KERNELS_FOR(f64, double)

}  // namespace troika::kernels
