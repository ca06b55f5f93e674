#include "kernels/fft/problem.hpp"

namespace troika::kernels {

void fft_cpu(const Queue& /*queue*/, const FftProblem& /*problem*/) {
  throw Error{ErrorCode::unsupported, "fft: the cpu version is not written yet"};
}

}  // namespace troika::kernels
