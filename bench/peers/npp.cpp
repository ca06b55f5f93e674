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

/// With the one of NPP's functions for 1, 3 and 4 channels that suits the image. All take f32 weights.
template <typename T, typename Function>
Call prepare_with(const Queue& queue, const Operands& operands, Function one, Function three, Function four) {
  const ImageLayout from{operands.inputs[0]};
  const ImageLayout to{operands.output};
  const ImageLayout filter{operands.inputs[1]};
  const Function function = to.channels == 1 ? one : to.channels == 3 ? three : four;
  const NppiSize size{to.width, to.height};
  // NPP takes its coefficients "in reverse order", which is to say that it convolves, as Troika does.
  const NppiPoint anchor{(filter.width - 1) / 2, (filter.height - 1) / 2};
  return [=, context = context_of(queue), image = device_data<T>(operands.inputs[0]),
          weights = device_data(operands.inputs[1]), output = device_data<T>(operands.output)] {
    require_success(function(image, from.pitch, size, {0, 0}, output, to.pitch, size, weights,
                             {filter.width, filter.height}, anchor, NPP_BORDER_REPLICATE, context),
                    "nppiFilterBorder");
  };
}

Call prepare(const Queue& queue, const Operands& operands) {
  switch (operands.output.type()) {
    case Type::u8:
      return prepare_with<Npp8u>(queue, operands, nppiFilterBorder32f_8u_C1R_Ctx,
                                 nppiFilterBorder32f_8u_C3R_Ctx, nppiFilterBorder32f_8u_C4R_Ctx);
    case Type::u16:
      return prepare_with<Npp16u>(queue, operands, nppiFilterBorder32f_16u_C1R_Ctx,
                                  nppiFilterBorder32f_16u_C3R_Ctx, nppiFilterBorder32f_16u_C4R_Ctx);
    default:
      return prepare_with<Npp32f>(queue, operands, nppiFilterBorder_32f_C1R_Ctx, nppiFilterBorder_32f_C3R_Ctx,
                                  nppiFilterBorder_32f_C4R_Ctx);
  }
}

bool takes(const compare::Case& subject) {
  const std::int64_t channels = subject.output_shape.rank() > 2 ? subject.output_shape[2] : 1;
  return has_full_filter(subject) && subject.output_type != Type::f64 && channels != 2 && channels <= 4;
}

constexpr double stray_levels = 0.5;  // A result may be truncated.

const Registration registration{
    Peer{"convolve", "npp", Backend::cuda, prepare, nullptr, takes, stray_levels}};

}  // namespace
}  // namespace troika::bench
