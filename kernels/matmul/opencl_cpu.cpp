#include "kernels/matmul/problem.hpp"

namespace troika::kernels {

void matmul_opencl_cpu(const Queue& /*queue*/, const MatmulProblem& /*problem*/) {
  throw Error{ErrorCode::unsupported, "matmul: the opencl_cpu version is not written yet"};
}

}  // namespace troika::kernels
