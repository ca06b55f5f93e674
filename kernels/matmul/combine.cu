// A thread is a worker of combine.h, or several where the grid was capped.
#include "kernels/matmul/combine.h"

#define COMBINE(name, Real)                                                                        \
  extern "C" __global__ void __launch_bounds__(256)                                                \
      name(CombineJob job, Real alpha_real, Real alpha_imag, Real beta_real, Real beta_imag,       \
           const Real* reals, const Real* imags, Real* c) {                                        \
    const int64_t threads = int64_t{gridDim.x} * blockDim.x;                                       \
    const int64_t thread = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;                         \
    for (int64_t first = thread * job.share; first < job.elements; first += threads * job.share) { \
      combine_share(job, first, alpha_real, alpha_imag, beta_real, beta_imag, reals, imags, c);    \
    }                                                                                              \
  }

COMBINE(combine_c32, float)
COMBINE(combine_c64, double)
