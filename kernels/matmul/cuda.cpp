#include "kernels/matmul/problem.hpp"

namespace troika::kernels {

void matmul_cuda(const Queue& /*queue*/, const MatmulProblem& /*problem*/) {
  throw Error{ErrorCode::unsupported, "matmul: the cuda version is not written yet"};
}

}  // namespace troika::kernels
