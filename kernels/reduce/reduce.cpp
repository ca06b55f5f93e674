#include "troika/reduce.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "kernels/common/checks.hpp"
#include "kernels/common/staging.hpp"
#include "kernels/common/version.hpp"
#include "kernels/reduce/problem.hpp"
#include "troika/copy.hpp"
#include "troika/trace.hpp"

namespace troika {
namespace kernels {
namespace {

constexpr Versions<ReduceProblem> run{reduce_cuda, reduce_opencl_gpu, reduce_opencl_cpu, reduce_cpu};

/// The same elements in the order of their addresses, so that a transposed or flipped array needs no copy.
Array in_memory_order(Array array) {
  if (array.is_contiguous()) return array;
  for (int axis = 0; axis < array.rank(); ++axis) {
    if (array.strides()[axis] < 0) array = array.flipped(axis);
  }
  std::vector<int> order(array.rank());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater{}, [&](int axis) { return array.strides()[axis]; });
  return array.permuted(order);
}

}  // namespace
}  // namespace kernels

void reduce(const Queue& queue, const Array& input, const Array& output, const ReduceOptions& options) {
  const TraceRange range{queue, "reduce"};
  const kernels::Checks check{"reduce", queue};
  check.input("input", input, Type::f32);
  check.input("output", output, Type::f32);
  if (output.size() != 1) {
    check.refuse(fmt::format("output has shape {}, but the result is one value", to_string(output.shape())));
  }
  if (options.op < ReduceOp::sum || options.op > ReduceOp::max) {
    check.refuse(fmt::format("op {} is not a ReduceOp", static_cast<int>(options.op)));
  }
  if (input.size() == 0) {
    if (options.op != ReduceOp::sum) check.refuse("an empty array has no minimum or maximum");
    fill(queue, 0, output);
    return;
  }
  const Array values = kernels::contiguous(queue, kernels::in_memory_order(input));
  kernels::run(queue, {values.reshaped({input.size()}), output, options.op});
}

}  // namespace troika
