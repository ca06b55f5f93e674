#include "kernels/matmul/operands.hpp"

#include "kernels/common/arithmetic.hpp"

namespace troika::kernels {
namespace {

OperandLines operand_lines(const Matrices& matrices, const MatmulProblem& problem, std::int64_t rows,
                           std::int64_t columns, bool rows_run_along_k) {
  const bool by_rows = is_row_major(matrices);
  OperandLines operand{&matrices,
                       problem.type,
                       by_rows == rows_run_along_k,
                       matrices.batch_stride == 0 ? 1 : problem.batch,
                       by_rows ? rows : columns,
                       by_rows ? columns : rows,
                       lines_of(matrices, problem.type)};
  const std::int64_t padded_end = matrices.offset + (operand.matrices - 1) * matrices.batch_stride +
                                  (operand.lines - 1) * operand.layout.stride + round_up(operand.length, 4);
  operand.layout.padded = padded_end * size_of(problem.type) <= matrices.buffer.size() ? 1 : 0;
  return operand;
}

}  // namespace

double OperandLines::bytes() const { return static_cast<double>(matrices * lines * length * size_of(type)); }

Array OperandLines::array() const {
  return {source->buffer,
          type,
          {matrices, lines, length},
          {layout.batch_stride, layout.stride, 1},
          layout.offset};
}

MatmulLines lines_of(const Matrices& matrices, Type type) {
  const std::int64_t stride = is_row_major(matrices) ? matrices.row_stride : matrices.column_stride;
  const bool aligned = matrices.buffer.alignment() >= 16 &&
                       (matrices.offset | stride | matrices.batch_stride) * size_of(type) % 16 == 0;
  return {matrices.offset, stride, matrices.batch_stride, aligned ? 1 : 0, 0};
}

OperandLines left_lines(const MatmulProblem& problem) {
  return operand_lines(problem.a, problem, problem.m, problem.k, true);
}

OperandLines right_lines(const MatmulProblem& problem) {
  return operand_lines(problem.b, problem, problem.k, problem.n, false);
}

bool is_mappable(const MatmulLines& layout, std::int64_t length) {
  constexpr std::int64_t stride_limit = std::int64_t{1} << 37;
  return layout.aligned != 0 && layout.stride >= length &&
         (layout.stride | layout.batch_stride) < stride_limit;
}

bool needs_repacking(const OperandLines& operand, const MatmulPlan& plan) {
  const MatmulVariant& variant = *plan.variant;
  if (variant.method != MatmulMethod::wgmma) return plan.repacks && operand.layout.aligned == 0;
  return !is_mappable(operand.layout, operand.length) || variant.precision == Precision::split ||
         (variant.precision == Precision::tf32 && !operand.along_k);
}

Matrices repacking_target(const Queue& queue, const OperandLines& operand, bool along_k, Type type,
                          int parts) {
  const bool turns = along_k != operand.along_k;
  const std::int64_t lines = turns ? operand.length : operand.lines;
  const std::int64_t length = turns ? operand.lines : operand.length;
  // Long lines start on a cache line, so that each piece of a panel is one of them.
  const auto element_bytes = static_cast<std::int64_t>(size_of(type));
  const std::int64_t pitch = round_up(length, (length * element_bytes >= 1024 ? 128 : 16) / element_bytes);
  const bool by_rows = is_row_major(*operand.source) != turns;
  return {queue.scratch(operand.matrices * parts * lines * pitch * element_bytes), 0, by_rows ? pitch : 1,
          by_rows ? 1 : pitch, operand.matrices == 1 ? 0 : parts * lines * pitch};
}

}  // namespace troika::kernels
