// Launches the kernel of tensor_sm90.cu.
#include <algorithm>
#include <optional>

#include "embedded/matmul/tensor_sm90.cu.hpp"
#include "kernels/common/arithmetic.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/matmul/cuda.hpp"
#include "kernels/matmul/operands.hpp"
#include "kernels/matmul/wgmma_layout.h"
#include "troika/tensor_map.hpp"

namespace troika::kernels {
namespace {

TensorMap map_of(const Array& lines, int box_lines, bool round_to_tf32 = false) {
  return {lines,
          {1, box_lines, wgmma::line_bytes / size_of(lines.type())},
          {.swizzle_bytes = wgmma::line_bytes, .round_to_tf32 = round_to_tf32}};
}

TensorMap operand_map(OperandLines operand, Precision precision) {
  if (precision == Precision::split) {
    operand.matrices *= wgmma::parts;
    operand.layout.batch_stride = operand.lines * operand.layout.stride;
  }
  return map_of(operand.array(), wgmma::box_lines, precision == Precision::tf32);
}

/// The copy engine writes whole pieces of 16 bytes, and cannot scale what is there.
std::optional<TensorMap> result_map(const MatmulProblem& problem, const MatmulPlan& plan,
                                    const MatmulLines& c) {
  const std::int64_t length = plan.slices > 1 ? c.stride : problem.n;  // The slices' padding is ours.
  if (problem.beta != 0 || !is_mappable(c, length) || length * size_of(problem.result_type) % 16 != 0)
    return {};
  return map_of({problem.c.buffer,
                 problem.result_type,
                 {problem.batch * plan.slices, problem.m, length},
                 {c.batch_stride, c.stride, 1},
                 c.offset},
                wgmma::result_box_lines);
}

}  // namespace

void launch_wgmma(const Queue& queue, const MatmulProblem& problem, const MatmulPlan& plan,
                  const Condition& condition) {
  const MatmulVariant& variant = *plan.variant;
  const MatmulJob job = job_of(problem, plan);
  const TensorMap a = operand_map(left_lines(problem), variant.precision);
  const TensorMap b = operand_map(right_lines(problem), variant.precision);
  const std::optional<TensorMap> c = result_map(problem, plan, job.c);

  // As few blocks as finish in the same number of rounds: those left out would only compete for the cache.
  const std::int64_t rounds =
      divide_up(job.shares, std::max(queue.device().info().units / variant.cluster, 1));
  const Launch launch{.grid = {divide_up(job.shares, rounds) * variant.cluster},
                      .block = {wgmma::block_threads(variant.rows)},
                      .shared_bytes = static_cast<std::size_t>(
                          wgmma::shared_bytes(variant.rows, variant.columns, variant.stages, variant.form)),
                      .cluster = {variant.cluster}};
  queue.launch(
      cuda_kernel(queue.device(), embedded::matmul_tensor_sm90_cu, cuda_kernel_name(variant, problem)),
      launch, a, b, c ? *c : a, job, static_cast<float>(problem.alpha), static_cast<float>(problem.beta),
      c ? 1 : 0, problem.c.buffer, condition.flag, condition.value);
}

}  // namespace troika::kernels
