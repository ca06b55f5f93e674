#pragma once

#include <optional>

#include "kernels/reduce/layout.h"
#include "troika/queue.hpp"
#include "troika/reduce.hpp"

namespace troika::kernels {

/// A reduction of at least one value into each of at least one result. The arrays give buffers and types, and
/// `layout` gives every offset and stride.
struct ReduceProblem {
  /// Of any type, but complex only for sum and mean.
  Array input;
  /// Of reduce_type, or f32 for another real floating type. A single result may lie within an operand, so it
  /// is written only after all has been read. Several never do.
  Array output;
  ReduceOp op;
  /// A dot product is a sum that has a second operand, of the input's type.
  std::optional<Array> other{};
  /// Whether `input` is conjugated. Only in a complex dot product.
  bool conjugate = false;
  /// What values are widened to, exactly unless 64-bit integers become f64, and combined in: f32, f64, c32,
  /// c64, or i64 or u64, which wrap. The device has it.
  Type arithmetic = Type::f32;
  /// What a mean divides its sum by, and a variance its sum of squared deviations. The latter's may be 0.
  std::int64_t divisor = 1;
  /// Whether it adds floating values reproducibly. The versions below never get such a problem.
  bool pairwise = false;
  /// Whether a floating minimum or maximum of either zero is +0.
  bool unsigned_zero = false;
  ReduceLayout layout{};
};

void reduce_cuda(const Queue& queue, const ReduceProblem& problem);
void reduce_opencl_gpu(const Queue& queue, const ReduceProblem& problem);
void reduce_opencl_cpu(const Queue& queue, const ReduceProblem& problem);
void reduce_cpu(const Queue& queue, const ReduceProblem& problem);

}  // namespace troika::kernels
