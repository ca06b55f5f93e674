#include "kernels/convolve/problem.hpp"

namespace troika::kernels {

void convolve_opencl_gpu(const Queue& /*queue*/, const ConvolveProblem& /*problem*/) {
  throw Error{ErrorCode::unsupported, "convolve: the opencl_gpu version is not written yet"};
}

}  // namespace troika::kernels
