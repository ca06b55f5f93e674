#include "kernels/reduce/problem.hpp"

namespace troika::kernels {

void reduce_cuda(const Queue& /*queue*/, const ReduceProblem& /*problem*/) {
  throw Error{ErrorCode::unsupported, "reduce: the cuda version is not written yet"};
}

}  // namespace troika::kernels
