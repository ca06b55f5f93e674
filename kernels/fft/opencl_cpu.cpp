#include "kernels/fft/problem.hpp"

namespace troika::kernels {

void fft_opencl_cpu(const Queue& /*queue*/, const FftProblem& /*problem*/) {
  throw Error{ErrorCode::unsupported, "fft: the opencl_cpu version is not written yet"};
}

}  // namespace troika::kernels
