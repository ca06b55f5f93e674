#include "kernels/convolve/problem.hpp"

namespace troika::kernels {

void convolve_cuda(const Queue& /*queue*/, const ConvolveProblem& /*problem*/) {
  throw Error{ErrorCode::unsupported, "convolve: the cuda version is not written yet"};
}

}  // namespace troika::kernels
