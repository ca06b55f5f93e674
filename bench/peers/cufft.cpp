#include <cufft.h>

#include <memory>

#include "bench/peers/cuda.hpp"

namespace troika::bench {
namespace {

Call prepare(const Queue& queue, const Operands& operands) {
  select_device(queue);
  FftSizes size{operands};
  cufftHandle plan = 0;
  require_success(cufftPlanMany(&plan, static_cast<int>(size.lengths.size()), size.lengths.data(), nullptr, 1,
                                size.points, nullptr, 1, size.points, CUFFT_C2C, size.batch),
                  "cufftPlanMany");
  const std::shared_ptr<void> owner{nullptr, [plan](void* /*unused*/) { cufftDestroy(plan); }};
  require_success(cufftSetStream(plan, cuda_stream(queue)), "cufftSetStream");
  // Planning works on the default stream, for which Troika's streams do not wait.
  require_cuda(cudaDeviceSynchronize(), "cudaDeviceSynchronize");

  return [plan, owner, input = device_data<cufftComplex>(operands.inputs[0]),
          output = device_data<cufftComplex>(operands.output)] {
    require_success(cufftExecC2C(plan, input, output, CUFFT_FORWARD), "cufftExecC2C");
  };
}

const Registration registration{Peer{"fft", "cufft", Backend::cuda, prepare}};

}  // namespace
}  // namespace troika::bench
