#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include "bench/peers/cuda.hpp"
#include "troika/copy.hpp"

namespace troika::bench {
namespace {

/// `run(workspace, bytes)` calls CUB, which only sets `bytes` to what it needs if there is no workspace.
template <typename Run>
Call with_workspace(const Queue& queue, const Run& run) {
  select_device(queue);
  std::size_t needed = 0;
  require_cuda(run(nullptr, needed), "CUB");
  const Buffer workspace{queue.device(), needed};
  return [run, workspace, address = cuda_pointer(workspace)] {
    std::size_t bytes = workspace.size();
    require_cuda(run(address, bytes), "CUB");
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

/// Unsigned sums have the bits of signed ones that wrap.
Call prepare_scan(const Queue& queue, const Operands& operands) {
  return with_workspace(
      queue, [x = device_data<std::uint32_t>(operands.inputs[0]), count = to_int(operands.output.size()),
              sums = device_data<std::uint32_t>(operands.output),
              stream = cuda_stream(queue)](void* workspace, std::size_t& bytes) {
        return cub::DeviceScan::InclusiveSum(workspace, bytes, x, sums, count, stream);
      });
}

Call prepare_sort(const Queue& queue, const Operands& operands) {
  return with_workspace(
      queue, [keys = device_data<std::uint32_t>(operands.inputs[0]), count = to_int(operands.output.size()),
              sorted = device_data<std::uint32_t>(operands.output),
              stream = cuda_stream(queue)](void* workspace, std::size_t& bytes) {
        return cub::DeviceRadixSort::SortKeys(workspace, bytes, keys, sorted, count, 0, 32, stream);
      });
}

/// CUB is faster with counts of 32 bits, so it gets those. Only its first call, which is checked, widens
/// them.
Call prepare_histogram(const Queue& queue, const Operands& operands) {
  const Array narrow{queue.device(), Type::u32, operands.output.shape()};
  const Call count = with_workspace(
      queue, [x = device_data<std::uint8_t>(operands.inputs[0]), size = to_int(operands.inputs[0].size()),
              counts = device_data<std::uint32_t>(narrow), levels = to_int(narrow.size() + 1),
              stream = cuda_stream(queue)](void* workspace, std::size_t& bytes) {
        return cub::DeviceHistogram::HistogramEven(workspace, bytes, x, counts, levels, 0, 256, size, stream);
      });
  return [&queue, &operands, count, narrow, is_first = std::make_shared<bool>(true)] {
    count();
    if (std::exchange(*is_first, false)) copy(queue, narrow, operands.output);
  };
}

bool is_of_bytes(const compare::Case& subject) {
  return subject.counting && subject.counting->type == Type::u8;
}
bool is_sum(const compare::Case& subject) { return is_whole_f32(subject, ReduceOp::sum); }
bool is_argmax(const compare::Case& subject) { return is_whole_f32(subject, ReduceOp::argmax); }
bool is_u32_sort(const compare::Case& subject) {
  return is_plain_sort(subject) && subject.output_type == Type::u32;
}

const Registration sum{Peer{"reduce", "cub", Backend::cuda, prepare_sum, nullptr, is_sum}};
const Registration argmax{Peer{"reduce", "cub", Backend::cuda, prepare_argmax, nullptr, is_argmax}};
const Registration scan{Peer{"scan", "cub", Backend::cuda, prepare_scan, nullptr, is_plain_scan}};
const Registration sort{Peer{"sort", "cub", Backend::cuda, prepare_sort, nullptr, is_u32_sort}};
const Registration histogram{
    Peer{"histogram", "cub", Backend::cuda, prepare_histogram, nullptr, is_of_bytes}};

}  // namespace
}  // namespace troika::bench
