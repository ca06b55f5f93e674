// Reduction on the CPU backend: one block folds one chunk, as chunks.hpp describes, in Highway's vectors.
#include <algorithm>
#include <array>
#include <cmath>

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

/// The balanced tree over the vectors at values + j * stride, for j below `ways`.
template <ReduceOp op, int ways, typename Tag>
HWY_INLINE hn::Vec<Tag> combine_tree(Tag tag, const float* values, std::int64_t stride) {
  if constexpr (ways == 1) {
    return hn::LoadU(tag, values);
  } else {
    return combine<op>(combine_tree<op, ways / 2>(tag, values, 2 * stride),
                       combine_tree<op, ways / 2>(tag, values + stride, 2 * stride));
  }
}

/// Folds `count` values into `folded`, which may be `values`, and returns how many that leaves.
template <ReduceOp op>
int fold(const float* values, int count, float* folded) {
  const hn::ScalableTag<float> wide;
  const hn::CappedTag<float, 1> single;
  constexpr int lanes = hn::MaxLanes(wide);
  const int length = (count + fold_ways - 1) / fold_ways;
  int i = 0;
  for (; i + (fold_ways - 1) * length + lanes <= count; i += lanes) {
    hn::StoreU(combine_tree<op, fold_ways>(wide, values + i, length), wide, folded + i);
  }
  for (; i < length; ++i) {
    float parts[fold_ways];
    for (int j = 0; j < fold_ways; ++j)
      parts[j] = i + j * length < count ? values[i + j * length] : identity<op>;
    folded[i] = hn::GetLane(combine_tree<op, fold_ways>(single, parts, 1));
  }
  return length;
}

float fold_chunk(ReduceOp op, const float* values, int count) {
  constexpr std::array folds{fold<ReduceOp::sum>, fold<ReduceOp::min>, fold<ReduceOp::max>};
  alignas(64) float folded[chunk_elements / fold_ways];
  do {
    count = folds[static_cast<int>(op)](values, count, folded);
    values = folded;
  } while (count > 1);
  return folded[0];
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
