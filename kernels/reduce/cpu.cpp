// Reduction on the CPU backend: one block folds one chunk, as chunks.hpp describes, in Highway's vectors.
#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>

#include "kernels/common/cpu_portable.h"
#include "kernels/common/highway.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/reduce/chunks.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/reduce/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <ReduceOp op>
constexpr float identity = op == ReduceOp::sum ? -0.0F : (op == ReduceOp::min ? INFINITY : -INFINITY);

template <ReduceOp op, typename Vector>
HWY_INLINE Vector combine(Vector a, Vector b) {
  if constexpr (op == ReduceOp::sum) return hn::Add(a, b);
  // A comparison with NaN is false, so `b` wins if it is NaN, and `a` is tested for it.
  return hn::IfThenElse(hn::Or(op == ReduceOp::min ? hn::Lt(a, b) : hn::Gt(a, b), hn::IsNaN(a)), a, b);
}

/// The balanced tree over `count` vectors that lie `stride` apart.
template <ReduceOp op, int count, int stride, typename Tag>
HWY_INLINE hn::Vec<Tag> combine_tree(Tag tag, const float* values) {
  if constexpr (count == 1) {
    // Keeps the compiler from shuffling the loads. Prefetchers lose a stream that does not rise steadily.
    std::atomic_signal_fence(std::memory_order_seq_cst);
    return hn::LoadU(tag, values);
  } else {
    const auto first_half = combine_tree<op, count / 2, stride>(tag, values);
    return combine<op>(first_half, combine_tree<op, count / 2, stride>(tag, values + count / 2 * stride));
  }
}

/// Folds `count` values into `folded`, which may be `values`, and returns how many that leaves.
template <ReduceOp op>
int fold(const float* values, int count, float* folded) {
  constexpr hn::CappedTag<float, fold_columns> tag;
  constexpr int group = fold_rows * fold_columns;
  float padded[group];
  int written = 0;
  for (int read = 0; read < count; read += group, written += fold_columns) {
    const float* rows = values + read;
    for (int row = 0; row < fold_rows; ++row) fetch_ahead(rows + prefetch_distance + row * fold_columns);
    if (count - read < group) {
      std::fill(std::copy(rows, values + count, padded), padded + group, identity<op>);
      rows = padded;
    }
    for (std::size_t column = 0; column < fold_columns; column += hn::Lanes(tag)) {
      hn::StoreU(combine_tree<op, fold_rows, fold_columns>(tag, rows + column), tag,
                 folded + written + column);
    }
  }
  return written;
}

template <ReduceOp op>
float fold_to_one(const float* values, int count) {
  alignas(64) float folded[chunk_elements / fold_rows];
  do {
    count = fold<op>(values, count, folded);
    values = folded;
  } while (count > fold_columns);
  return hn::GetLane(combine_tree<op, fold_columns, 1>(hn::CappedTag<float, 1>{}, folded));
}

float fold_chunk(ReduceOp op, const float* values, int count) {
  constexpr std::array by_op{fold_to_one<ReduceOp::sum>, fold_to_one<ReduceOp::min>,
                             fold_to_one<ReduceOp::max>};
  return by_op[static_cast<int>(op)](values, count);
}

}  // namespace
}  // namespace troika::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace troika::kernels {
namespace {

HWY_EXPORT(fold_chunk);

}  // namespace

void reduce_cpu(const Queue& queue, const ReduceProblem& problem) {
  const auto reduce_chunk = [op = problem.op](const Block& block, const float* input,
                                              std::int64_t input_offset, std::int64_t count, float* output,
                                              std::int64_t output_offset) {
    const std::int64_t first = block.index.x * chunk_elements;
    const int size = static_cast<int>(std::min<std::int64_t>(count - first, chunk_elements));
    output[output_offset + block.index.x] =
        HWY_DYNAMIC_DISPATCH(fold_chunk)(op, input + input_offset + first, size);
  };
  constexpr std::array names{"reduce_sum", "reduce_min", "reduce_max"};
  reduce_in_chunks(queue, problem,
                   cpu_kernel(queue.device(), names[static_cast<int>(problem.op)], reduce_chunk));
}

}  // namespace troika::kernels
#endif
