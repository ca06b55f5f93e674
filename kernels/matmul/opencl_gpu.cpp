#include "kernels/matmul/problem.hpp"

namespace troika::kernels {

void matmul_opencl_gpu(const Queue& /*queue*/, const MatmulProblem& /*problem*/) {
  throw Error{ErrorCode::unsupported, "matmul: the opencl_gpu version is not written yet"};
}

}  // namespace troika::kernels
