#include "kernels/fft/problem.hpp"

namespace troika::kernels {

void fft_cuda(const Queue& /*queue*/, const FftProblem& /*problem*/) {
  throw Error{ErrorCode::unsupported, "fft: the cuda version is not written yet"};
}

}  // namespace troika::kernels
