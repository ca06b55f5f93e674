#include <nppi_filtering_functions.h>

#include "bench/peers/cuda.hpp"

namespace troika::bench {
namespace {

NppStreamContext context_of(const Queue& queue) {
  NppStreamContext context{};
  context.hStream = cuda_stream(queue);
  context.nCudaDeviceId = select_device(queue);
  const auto attribute = [&](cudaDeviceAttr which) {
    int value = 0;
    require_cuda(cudaDeviceGetAttribute(&value, which, context.nCudaDeviceId), "cudaDeviceGetAttribute");
    return value;
  };
  context.nMultiProcessorCount = attribute(cudaDevAttrMultiProcessorCount);
  context.nMaxThreadsPerMultiProcessor = attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  context.nMaxThreadsPerBlock = attribute(cudaDevAttrMaxThreadsPerBlock);
  context.nSharedMemPerBlock = attribute(cudaDevAttrMaxSharedMemoryPerBlock);
  context.nCudaDevAttrComputeCapabilityMajor = attribute(cudaDevAttrComputeCapabilityMajor);
  context.nCudaDevAttrComputeCapabilityMinor = attribute(cudaDevAttrComputeCapabilityMinor);
  require_cuda(cudaStreamGetFlags(context.hStream, &context.nStreamFlags), "cudaStreamGetFlags");
  return context;
}

NppiSize size_of_image(const Array& array) { return {to_int(array.shape()[1]), to_int(array.shape()[0])}; }

Call prepare(const Queue& queue, const Operands& operands) {
  const NppiSize size = size_of_image(operands.output);
  const NppiSize filter = size_of_image(operands.inputs[1]);
  const int pitch = to_int(operands.output.shape()[1] * static_cast<int>(sizeof(float)));
  // NPP takes its coefficients "in reverse order", which is to say that it convolves, as Troika does.
  const NppiPoint anchor{(filter.width - 1) / 2, (filter.height - 1) / 2};
  return [=, context = context_of(queue), image = device_data(operands.inputs[0]),
          weights = device_data(operands.inputs[1]), output = device_data(operands.output)] {
    require_success(nppiFilterBorder_32f_C1R_Ctx(image, pitch, size, {0, 0}, output, pitch, size, weights,
                                                 filter, anchor, NPP_BORDER_REPLICATE, context),
                    "nppiFilterBorder_32f_C1R_Ctx");
  };
}

const Registration registration{Peer{"convolve", "npp", Backend::cuda, prepare}};

}  // namespace
}  // namespace troika::bench
