// The solvers' kernels for CUDA. job.h says what each does, and vectors_gpu.h who owns what.
#include "kernels/solve/job.h"

namespace troika::kernels {

template <typename Real>
struct Solver {
#include "kernels/solve/decisions.h"
#include "kernels/solve/vectors_gpu.h"
};

#define KERNEL extern "C" __global__ void __launch_bounds__(dot_lanes)
#define KERNELS_FOR(TYPE, Real)                                                                   \
  KERNEL solve_dots_##TYPE(DOTS_PARAMETERS(Real)) {                                               \
    __shared__ Solver<Real>::Lanes lanes;                                                         \
    Solver<Real>::find_dots(DOTS_ARGUMENTS, &lanes);                                              \
  }                                                                                               \
  KERNEL solve_advance_##TYPE(ADVANCE_PARAMETERS(Real)) {                                         \
    __shared__ Solver<Real>::Lanes lanes;                                                         \
    Solver<Real>::advance(ADVANCE_ARGUMENTS, &lanes);                                             \
  }                                                                                               \
  KERNEL solve_direct_##TYPE(DIRECT_PARAMETERS(Real)) { Solver<Real>::direct(DIRECT_ARGUMENTS); } \
  KERNEL solve_decide_##TYPE(DECIDE_PARAMETERS(Real)) {                                           \
    __shared__ Solver<Real>::Lanes lanes;                                                         \
    Solver<Real>::decide(DECIDE_ARGUMENTS, &lanes);                                               \
  }

KERNELS_FOR(f32, float)
KERNELS_FOR(f64, double)

}  // namespace troika::kernels
