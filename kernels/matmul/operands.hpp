// A and B as the GPU kernels see them: matrices of lines of adjacent elements.
#pragma once

#include "kernels/matmul/job.h"
#include "kernels/matmul/plan.hpp"

namespace troika::kernels {

struct OperandLines {
  const Matrices* source;
  Type type;
  bool along_k;           ///< Whether the lines run along k, or across it.
  std::int64_t matrices;  ///< 1 if the whole batch shares one.
  std::int64_t lines;
  std::int64_t length;
  MatmulLines layout;

  [[nodiscard]] double bytes() const;
  /// With the shape (matrices, lines, length).
  [[nodiscard]] Array array() const;
};

[[nodiscard]] MatmulLines lines_of(const Matrices& matrices, Type type);
[[nodiscard]] OperandLines left_lines(const MatmulProblem& problem);
[[nodiscard]] OperandLines right_lines(const MatmulProblem& problem);

/// Whether a TensorMap can describe these lines as they lie.
[[nodiscard]] bool is_mappable(const MatmulLines& layout, std::int64_t length);

/// Whether the plan does not read the operand as it lies.
[[nodiscard]] bool needs_repacking(const OperandLines& operand, const MatmulPlan& plan);

/// Scratch memory with room for an operand in aligned lines, which run along k or across it. Each of its
/// matrices becomes `parts` matrices of `type`, one after another.
[[nodiscard]] Matrices repacking_target(const Queue& queue, const OperandLines& operand, bool along_k,
                                        Type type, int parts = 1);

}  // namespace troika::kernels
