#include "kernels/convolve/problem.hpp"

namespace troika::kernels {

void convolve_cpu(const Queue& /*queue*/, const ConvolveProblem& /*problem*/) {
  throw Error{ErrorCode::unsupported, "convolve: the cpu version is not written yet"};
}

}  // namespace troika::kernels
