#include "kernels/fft/problem.hpp"

namespace troika::kernels {

void fft_opencl_gpu(const Queue& /*queue*/, const FftProblem& /*problem*/) {
  throw Error{ErrorCode::unsupported, "fft: the opencl_gpu version is not written yet"};
}

}  // namespace troika::kernels
