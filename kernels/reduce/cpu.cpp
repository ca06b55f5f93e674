#include "kernels/reduce/problem.hpp"

namespace troika::kernels {

void reduce_cpu(const Queue& /*queue*/, const ReduceProblem& /*problem*/) {
  throw Error{ErrorCode::unsupported, "reduce: the cpu version is not written yet"};
}

}  // namespace troika::kernels
