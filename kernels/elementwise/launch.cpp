// Every backend takes the same job, so they differ only in the kernel.
#include <fmt/format.h>

#include <bit>

#include "embedded/elementwise/pieces.cu.hpp"
#include "embedded/elementwise/pieces_gpu.cl.hpp"
#include "embedded/elementwise/runs_cpu.cl.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/copy/launch.hpp"
#include "kernels/elementwise/job.h"
#include "kernels/elementwise/problem.hpp"
#include "kernels/walk/plan.hpp"

namespace troika::kernels {
namespace {

Kernel kernel_for(const Device& device, Type arithmetic) {
  if (device.backend() == Backend::cpu) return cpu_elementwise_kernel(device, arithmetic);
  if (device.backend() == Backend::cuda) {
    return cuda_kernel(device, embedded::elementwise_pieces_cu,
                       fmt::format("elementwise_{}", name_of(arithmetic)));
  }
  const bool is_gpu = device.info().kind == DeviceKind::gpu;
  return opencl_walker(device,
                       is_gpu ? embedded::elementwise_pieces_gpu_cl : embedded::elementwise_runs_cpu_cl,
                       "elementwise", arithmetic);
}

void make_flags(WalkView& view, std::uint64_t bits) {
  view.type = element_flag8 + std::countr_zero(static_cast<unsigned>(view.bytes));
  view.bits[0] = bits;
}

void make_constant(WalkView& view, Scalar value, Type arithmetic) {
  const bool is_beyond_i64 = arithmetic == Type::i64 && value.real() > INT64_MAX;
  view.type = element_constant;
  std::ranges::copy(bits_of_parts(value, is_beyond_i64 ? Type::u64 : arithmetic), view.bits);
}

}  // namespace

void launch_elementwise(const Queue& queue, const ElementwiseProblem& problem) {
  const Array& output = problem.output;
  std::array<const Array*, walk_views> views{&output};
  for (std::size_t i = 0; i < problem.inputs.size(); ++i)
    views[i + 1] = problem.inputs[i] ? problem.inputs[i]->array() : nullptr;
  ElementwiseJob job{plan_walk(views, queue.device().info(), problem.arithmetic),
                     static_cast<std::int32_t>(problem.op), problem.is_unsigned};

  for (std::size_t i = 0; i < problem.inputs.size() && problem.inputs[i]; ++i) {
    WalkView& view = job.walk.views[i + 1];
    const bool is_condition = problem.op == ElementwiseOp::where && i == 0;
    if (const Scalar* value = problem.inputs[i]->scalar()) {
      make_constant(view, is_condition ? Scalar{value->real() != 0} : *value, problem.arithmetic);
    } else if (is_condition) {  // A real is zero whatever its sign.
      make_flags(view, UINT64_MAX >> (64 - 8 * view.bytes + (is_integer(views[i + 1]->type()) ? 0 : 1)));
    } else if (may_overlap(*views[i + 1], output)) {
      job.walk.streams = 0;  // The output's lines are in the cache already.
    }
  }
  if (compares(problem.op)) make_flags(job.walk.views[0], bits_of_parts(1, output.type())[0]);

  const auto buffer = [&](int view) -> const Buffer& {
    return (views[view] != nullptr ? *views[view] : output).buffer();
  };
  const Kernel kernel = kernel_for(queue.device(), problem.arithmetic);
  queue.launch(kernel, launch_for(job.walk, kernel), job, buffer(0), buffer(1), buffer(2), buffer(3));
}

}  // namespace troika::kernels
