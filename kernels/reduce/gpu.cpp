#include "kernels/reduce/gpu.hpp"

#include "kernels/common/arithmetic.hpp"
#include "kernels/common/staging.hpp"
#include "kernels/reduce/job.h"

namespace troika::kernels {
namespace {

/// One block gets through this many tiles in less time than a second launch takes.
constexpr std::int64_t max_lone_tiles = 4;
/// Many more than any GPU holds at once, so that the last few to run leave little of it idle.
constexpr std::int64_t max_blocks = max_lone_tiles * reduce_tile;

void launch_level(const Queue& queue, const Kernel& kernel, const Array& input, const Array& output,
                  std::int64_t span) {
  const ReduceJob job{input.offset(), output.offset(), input.size(), span, starts_aligned(input, 16)};
  queue.launch(kernel, {.grid = {output.size()}, .block = {int{reduce_threads}}}, job, input.buffer(),
               output.buffer());
}

}  // namespace

std::string_view gpu_kernel_name(ReduceOp op) {
  return op == ReduceOp::sum ? "reduce_sum" : op == ReduceOp::min ? "reduce_min" : "reduce_max";
}

void launch_tree(const Queue& queue, const Kernel& kernel, const ReduceProblem& problem) {
  constexpr std::int64_t lone_span = max_lone_tiles * reduce_tile;
  const std::int64_t count = problem.input.size();
  if (count <= lone_span) {
    launch_level(queue, kernel, problem.input, problem.output, lone_span);
    return;
  }
  const std::int64_t span = round_up(divide_up(count, max_blocks), reduce_tile);
  const Array of_block = queue.scratch(Type::f32, {divide_up(count, span)});
  launch_level(queue, kernel, problem.input, of_block, span);
  launch_level(queue, kernel, of_block, problem.output, lone_span);
}

}  // namespace troika::kernels
