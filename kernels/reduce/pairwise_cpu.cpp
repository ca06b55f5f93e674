// Pairwise sums on the CPU backend: a block runs one task of pairwise_walk.h, with Highway's vectors.
#include <cmath>

#include "kernels/common/cpu_portable.h"
#include "kernels/common/highway.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/reduce/pairwise_plan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/reduce/pairwise_cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#define INLINE static HWY_INLINE
#define OUT_OF_LINE static HWY_NOINLINE
#define UNROLLED _Pragma("GCC unroll 16")
#define ROLLED _Pragma("GCC unroll 1")

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::pairwise::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::fmax, std::fmin, std::ilogb, std::ldexp, std::sqrt;

template <typename Real>
struct Pairwise {
  static constexpr hn::ScalableTag<Real> tag{};
  using Value = hn::Vec<hn::ScalableTag<Real>>;
  static constexpr int lanes = hn::MaxLanes(tag);

  INLINE Value splat(Real value) { return hn::Set(tag, value); }
  INLINE Value load(const Real* first) { return hn::LoadU(tag, first); }
  INLINE void store(Value values, Real* first) { hn::StoreU(values, tag, first); }
  INLINE Value absolute(Value values) { return hn::Abs(values); }

  /// The sums of neighbouring lanes: those of `a`, and then those of `b`.
  INLINE Value add_neighbours(Value a, Value b) {
#if HWY_TARGET == HWY_SCALAR
    return a + b;
#else
    return hn::ConcatEven(tag, b, a) + hn::ConcatOdd(tag, b, a);
#endif
  }

  // clang-format off
#include "kernels/reduce/pairwise_terms.h"
#include "kernels/reduce/pairwise_walk.h"
  // clang-format on

  static void run(const Block& block, const PairwiseWalkJob& job, const char* input, const char* other,
                  char* output) {
    run_task(&job, block.index.x, reinterpret_cast<const Real*>(input), reinterpret_cast<const Real*>(other),
             reinterpret_cast<Real*>(output), reinterpret_cast<Real*>(block.shared.data()));
  }
};

void run_block(const Block& block, Type type, const PairwiseWalkJob& job, const char* input,
               const char* other, char* output) {
  (type == Type::f32 ? Pairwise<float>::run : Pairwise<double>::run)(block, job, input, other, output);
}

}  // namespace
}  // namespace troika::kernels::pairwise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace troika::kernels {
namespace pairwise {
namespace {

/// Enough to even out the loads of many cores.
constexpr std::int64_t most_tasks = 1024;

HWY_EXPORT(run_block);

void run_dispatched(const Block& block, Type type, const PairwiseWalkJob& job, const char* input,
                    const char* other, char* output) {
  HWY_DYNAMIC_DISPATCH(run_block)(block, type, job, input, other, output);
}

}  // namespace
}  // namespace pairwise

void add_pairwise_cpu(const Queue& queue, const PairwisePass& pass) {
  const Kernel kernel = cpu_kernel(queue.device(), "reduce_pairwise", pairwise::run_dispatched);
  const Type type = pass.input.type();
  const PairwiseWalk walk = plan_walk(pass, pairwise::most_tasks);
  launch_pieces(queue, pass, walk.job.sums, [&](const Buffer& output) {
    queue.launch(kernel, {.grid = {walk.tasks}, .shared_bytes = pairwise_work * size_of(type)}, type,
                 walk.job, pass.input.buffer(), pass.other.buffer(), output);
  });
}

}  // namespace troika::kernels
#endif
