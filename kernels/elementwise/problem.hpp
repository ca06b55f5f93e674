#pragma once

#include <array>
#include <optional>

#include "troika/elementwise.hpp"

namespace troika::kernels {

/// The output is not empty. Each array among the inputs has its shape, and is either apart from it or the
/// same elements.
struct ElementwiseProblem {
  ElementwiseOp op;
  Type arithmetic;  ///< i32, i64, f32, f64, c32 or c64.
  bool is_unsigned;
  Array output;
  std::array<std::optional<Operand>, 3> inputs{};
};

[[nodiscard]] constexpr bool compares(ElementwiseOp op) {
  return op >= ElementwiseOp::equal && op <= ElementwiseOp::greater_equal;
}

void launch_elementwise(const Queue& queue, const ElementwiseProblem& problem);

[[nodiscard]] Kernel cpu_elementwise_kernel(const Device& device, Type arithmetic);

}  // namespace troika::kernels
