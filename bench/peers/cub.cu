#include <cub/device/device_reduce.cuh>

#include "bench/peers/cuda.hpp"

namespace troika::bench {
namespace {

Call prepare(const Queue& queue, const Operands& operands) {
  select_device(queue);
  const auto sum = [x = device_data(operands.inputs[0]), count = to_int(operands.inputs[0].size()),
                    output = device_data(operands.output),
                    stream = cuda_stream(queue)](void* workspace, std::size_t bytes) {
    require_cuda(cub::DeviceReduce::Sum(workspace, bytes, x, output, count, stream),
                 "cub::DeviceReduce::Sum");
    return bytes;
  };
  const Buffer workspace{queue.device(), sum(nullptr, 0)};  // Given none, CUB only says how much it needs.
  return [sum, workspace, address = cuda_pointer(workspace)] { sum(address, workspace.size()); };
}

const Registration registration{Peer{"reduce", "cub", Backend::cuda, prepare}};

}  // namespace
}  // namespace troika::bench
