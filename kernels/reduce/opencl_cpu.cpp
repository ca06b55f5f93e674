#include <algorithm>

#include "embedded/reduce/folds_cpu.cl.hpp"
#include "embedded/reduce/pairwise_cpu.cl.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/reduce/cpu_plan.hpp"
#include "kernels/reduce/pairwise_plan.hpp"

namespace troika::kernels {
namespace {

/// Each work-item needs memory of its own, so there are only enough to even out the cores' loads.
constexpr std::int64_t items_per_core = 8;

int lanes_of(const DeviceInfo& device, Type type) {
  const int words = std::clamp(device.warp_width, 4, 16);
  return type == Type::f32 ? words : words / 2;
}

}  // namespace

void reduce_opencl_cpu(const Queue& queue, const ReduceProblem& problem) {
  using folding::FoldJob;
  static_assert(static_cast<int>(Type::c64) == 13, "elements_cpu.cl numbers the types");
  const DeviceInfo& device = queue.device().info();
  const FoldJob planned = folding::plan(problem);
  const int lanes = lanes_of(device, static_cast<Type>(planned.lane_type));
  const Kernel kernel = opencl_kernel(queue.device(), embedded::reduce_folds_cpu_cl, "reduce_lines",
                                      {{"LANE_TYPE", planned.lane_type}, {"LANES", lanes}});
  const std::int64_t items = std::min(planned.tasks, items_per_core * device.units);
  const Buffer work = queue.scratch(items * planned.work_bytes);
  for_each_launch(queue, problem, planned,
                  [&](const FoldJob& job, const Buffer& other, const Buffer& slices) {
                    queue.launch(kernel, {.grid = {std::min(items, job.tasks)}}, problem.input.buffer(),
                                 other, slices, problem.output.buffer(), work, job);
                  });
}

void add_pairwise_opencl_cpu(const Queue& queue, const PairwisePass& pass) {
  const DeviceInfo& device = queue.device().info();
  const Type type = pass.input.type();
  const Kernel kernel = opencl_kernel(
      queue.device(), embedded::reduce_pairwise_cpu_cl, "reduce_pairwise",
      {{.name = "REAL", .text = type == Type::f32 ? "float" : "double"}, {"LANES", lanes_of(device, type)}});
  const PairwiseWalk walk = plan_walk(pass, items_per_core * device.units);
  launch_pieces(queue, pass, walk.job.sums, [&](const Buffer& output) {
    queue.launch(kernel, {.grid = {walk.tasks}}, walk.job, pass.input.buffer(), pass.other.buffer(), output,
                 queue.scratch(walk.tasks * pairwise_work * size_of(type)));
  });
}

}  // namespace troika::kernels
