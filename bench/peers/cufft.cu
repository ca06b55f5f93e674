#include <cufftXt.h>

#include <memory>

#include "bench/peers/cuda.hpp"

namespace troika::bench {
namespace {

constexpr int threads = 256;

/// A thread takes `Count` neighbouring values in one load. That count divides `points`.
template <int Count>
__global__ void multiply(float2* spectra, const float2* __restrict__ response, unsigned size,
                         unsigned points) {
  struct alignas(Count * sizeof(float2)) Values {
    float2 at[Count];
  };
  const unsigned first = (blockIdx.x * threads + threadIdx.x) * Count;
  if (first >= size) return;
  Values values = *reinterpret_cast<Values*>(spectra + first);
  const Values gains = *reinterpret_cast<const Values*>(response + first % points);
  const float scale = 1.0F / static_cast<float>(points);
  for (int i = 0; i < Count; ++i) {
    values.at[i] = cuCmulf(values.at[i], make_float2(scale * gains.at[i].x, scale * gains.at[i].y));
  }
  *reinterpret_cast<Values*>(spectra + first) = values;
}

cufftType kind_of(Type signal) {
  if (is_complex(signal)) return signal == Type::c32 ? CUFFT_C2C : CUFFT_Z2Z;
  return signal == Type::f32 ? CUFFT_R2C : CUFFT_D2Z;
}

Call prepare(const Queue& queue, const Operands& operands) {
  select_device(queue);
  FftSizes size{operands};
  cufftHandle plan = 0;
  require_success(cufftPlanMany(&plan, static_cast<int>(size.lengths.size()), size.lengths.data(), nullptr, 1,
                                size.points, nullptr, 1, size.bins, kind_of(size.type), size.batch),
                  "cufftPlanMany");
  const std::shared_ptr<void> owner{nullptr, [plan](void* /*unused*/) { cufftDestroy(plan); }};
  require_success(cufftSetStream(plan, cuda_stream(queue)), "cufftSetStream");
  // Planning works on the default stream, for which Troika's streams do not wait.
  require_cuda(cudaDeviceSynchronize(), "cudaDeviceSynchronize");

  const auto transform = [plan, owner, output = device_data<void>(operands.output)](void* input,
                                                                                    int direction) {
    require_success(cufftXtExec(plan, input, output, direction), "cufftXtExec");
  };
  void* const input = device_data<void>(operands.inputs[0]);
  if (!size.is_filter) return [=] { transform(input, CUFFT_FORWARD); };

  const int count = size.points % 2 == 0 ? 2 : 1;
  return [=, kernel = count == 2 ? multiply<2> : multiply<1>, spectra = device_data<float2>(operands.output),
          response = device_data<float2>(operands.inputs[1]), total = to_int(operands.output.size()),
          stream = cuda_stream(queue)] {
    transform(input, CUFFT_FORWARD);
    kernel<<<(total / count - 1) / threads + 1, threads, 0, stream>>>(spectra, response, total, size.points);
    require_cuda(cudaGetLastError(), "multiply");
    transform(spectra, CUFFT_INVERSE);
  };
}

const Registration registration{Peer{"fft", "cufft", Backend::cuda, prepare}};

}  // namespace
}  // namespace troika::bench
