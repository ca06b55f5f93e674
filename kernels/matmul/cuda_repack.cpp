// Launches the kernels of repack.cu.
#include "embedded/matmul/repack.cu.hpp"
#include "kernels/common/arithmetic.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/matmul/cuda.hpp"
#include "kernels/matmul/operands.hpp"
#include "kernels/matmul/repack.h"
#include "kernels/matmul/wgmma_layout.h"

namespace troika::kernels {
namespace {

Repacking repacking(const OperandLines& operand, const Matrices& target) {
  const auto down = static_cast<std::uint32_t>(divide_up(operand.lines, repack_side));
  const auto across = static_cast<std::uint32_t>(divide_up(operand.length, repack_side));
  return {.offset = operand.layout.offset,
          .stride = operand.layout.stride,
          .batch_stride = operand.layout.batch_stride,
          .lines = operand.lines,
          .length = operand.length,
          .pitch = is_row_major(target) ? target.row_stride : target.column_stride,
          .squares_down = down,
          .squares_across = across,
          .blocks = static_cast<std::uint32_t>(operand.matrices * down * across),
          .transposes = is_row_major(target) != is_row_major(*operand.source) ? 1U : 0U};
}

/// For an operand that is being repacked anyway.
bool should_run_along_k(const OperandLines& operand, const MatmulVariant& variant) {
  if (variant.method == MatmulMethod::wgmma && variant.precision == Precision::tf32) return true;
  // An fma kernel would transpose such lines itself, once for every tile.
  const bool turns =
      variant.method == MatmulMethod::fma && operand.type == Type::f32 && operand.lines >= repack_side;
  return operand.along_k && !turns;
}

template <typename... Rest>
void launch(const Queue& queue, std::string_view name, const Repacking& a, const Repacking& b,
            const MatmulProblem& from, const MatmulProblem& to, const Rest&... rest) {
  queue.launch(cuda_kernel(queue.device(), embedded::matmul_repack_cu, name),
               {.grid = {std::int64_t{a.blocks} + b.blocks}, .block = {repack_threads}}, a, b, from.a.buffer,
               from.b.buffer, to.a.buffer, to.b.buffer, rest...);
}

}  // namespace

MatmulProblem repack_on_cuda(const Queue& queue, const MatmulProblem& problem, const MatmulPlan& plan) {
  const auto prepare = [&](const OperandLines& operand, Matrices& target) {
    if (!needs_repacking(operand, plan)) return Repacking{};
    target = repacking_target(queue, operand, should_run_along_k(operand, *plan.variant), problem.type);
    return repacking(operand, target);
  };
  MatmulProblem repacked = problem;
  const Repacking a = prepare(left_lines(problem), repacked.a);
  const Repacking b = prepare(right_lines(problem), repacked.b);
  if (a.blocks > 0 || b.blocks > 0) {
    launch(queue, "repack_" + std::to_string(size_of(problem.type)), a, b, problem, repacked);
  }
  return repacked;
}

MatmulProblem split_on_cuda(const Queue& queue, const MatmulProblem& problem, const Buffer& unfit) {
  const OperandLines a = left_lines(problem);
  const OperandLines b = right_lines(problem);
  MatmulProblem parts = problem;
  parts.type = Type::bf16;
  parts.a = repacking_target(queue, a, a.along_k, parts.type, wgmma::parts);
  parts.b = repacking_target(queue, b, b.along_k, parts.type, wgmma::parts);
  launch(queue, "split_f32", repacking(a, parts.a), repacking(b, parts.b), problem, parts, unfit);
  return parts;
}

}  // namespace troika::kernels
