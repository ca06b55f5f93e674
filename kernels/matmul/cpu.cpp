#include "kernels/matmul/problem.hpp"

namespace troika::kernels {

void matmul_cpu(const Queue& /*queue*/, const MatmulProblem& /*problem*/) {
  throw Error{ErrorCode::unsupported, "matmul: the cpu version is not written yet"};
}

}  // namespace troika::kernels
