#include <cub/device/device_reduce.cuh>

#include "bench/peers/cuda.hpp"

namespace troika::bench {
namespace {

/// `run(workspace, bytes)` calls CUB, which only sets `bytes` to what it needs if there is no workspace.
template <typename Run>
Call with_workspace(const Queue& queue, const Run& run) {
  select_device(queue);
  std::size_t needed = 0;
  require_cuda(run(nullptr, needed), "cub::DeviceReduce");
  const Buffer workspace{queue.device(), needed};
  return [run, workspace, address = cuda_pointer(workspace)] {
    std::size_t bytes = workspace.size();
    require_cuda(run(address, bytes), "cub::DeviceReduce");
  };
}

Call prepare_sum(const Queue& queue, const Operands& operands) {
  return with_workspace(queue, [x = device_data(operands.inputs[0]),
                                count = to_int(operands.inputs[0].size()), sum = device_data(operands.output),
                                stream = cuda_stream(queue)](void* workspace, std::size_t& bytes) {
    return cub::DeviceReduce::Sum(workspace, bytes, x, sum, count, stream);
  });
}

Call prepare_argmax(const Queue& queue, const Operands& operands) {
  const Array greatest{queue.device(), Type::f32, {}};
  return with_workspace(queue,
                        [x = device_data(operands.inputs[0]), count = operands.inputs[0].size(), greatest,
                         value = device_data(greatest), index = device_data<std::int64_t>(operands.output),
                         stream = cuda_stream(queue)](void* workspace, std::size_t& bytes) {
                          return cub::DeviceReduce::ArgMax(workspace, bytes, x, value, index, count, stream);
                        });
}

bool is_sum(const compare::Case& subject) { return is_whole_f32(subject, ReduceOp::sum); }
bool is_argmax(const compare::Case& subject) { return is_whole_f32(subject, ReduceOp::argmax); }

const Registration sum{Peer{"reduce", "cub", Backend::cuda, prepare_sum, nullptr, is_sum}};
const Registration argmax{Peer{"reduce", "cub", Backend::cuda, prepare_argmax, nullptr, is_argmax}};

}  // namespace
}  // namespace troika::bench
