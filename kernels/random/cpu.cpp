// Random numbers on the CPU backend: a block runs a task of runs.h. Philox works on Highway's vectors, and
// the compiler vectorises the rest for each of Highway's targets.
#include <cmath>
#include <cstring>
#include <type_traits>

#include "kernels/common/highway.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/random/dialect.h"
#include "kernels/random/problem.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/random/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::drawing::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::fma;

constexpr hn::ScalableTag<uint32_t> tag;
using Word = hn::Vec<decltype(tag)>;

INLINE Word word_of(uint32_t value) { return hn::Set(tag, value); }

INLINE void multiply_wide(Word a, uint32_t b, Word* high, Word* low) {
#if HWY_TARGET == HWY_SCALAR
  const uint64_t product = uint64_t{hn::GetLane(a)} * b;
  *high = word_of(static_cast<uint32_t>(product >> 32));
  *low = word_of(static_cast<uint32_t>(product));
#else
  constexpr hn::Repartition<uint64_t, decltype(tag)> pairs;
  const auto even = hn::MulEven(a, word_of(b));
  const auto odd = hn::MulEven(hn::BitCast(tag, hn::ShiftRight<32>(hn::BitCast(pairs, a))), word_of(b));
  *high = hn::OddEven(hn::BitCast(tag, odd), hn::BitCast(tag, hn::ShiftRight<32>(even)));
  *low = hn::OddEven(hn::BitCast(tag, hn::ShiftLeft<32>(odd)), hn::BitCast(tag, even));
#endif
}

#define VECTOR_WORDS
#include "kernels/random/philox.h"

void scramble(uint64_t seed, uint32_t* planes) {
  for (std::size_t i = 0; i < pieces_of_run; i += hn::Lanes(tag)) {
    Word words[4] = {hn::Load(tag, planes + i), hn::Load(tag, planes + pieces_of_run + i), hn::Zero(tag),
                     hn::Zero(tag)};
    philox(words, seed);
    for (std::size_t w = 0; w < 4; ++w) hn::Store(words[w], tag, planes + w * pieces_of_run + i);
  }
}

/// Not inlined, since the C library's copy is faster than the one that GCC writes for a bounded size.
HWY_NOINLINE void copy_out(uint8_t* target, const uint8_t* source, int64_t bytes) {
  std::memcpy(target, source, bytes);
}

INLINE uint64_t high_product(uint64_t a, uint64_t b) {
  uint64_t high = 0;
  hwy::Mul128(a, b, &high);
  return high;
}

#include "kernels/random/integers.h"

template <typename Real>
struct Generator {
  using Bits = std::conditional_t<sizeof(Real) == 8, uint64_t, uint32_t>;

#include "kernels/common/real_bits.h"
#include "kernels/random/reals.h"
#include "kernels/random/runs.h"
};

// The job comes by value, so that the compiler knows that no store changes it.
void run_task(RandomJob job, int real_bytes, int64_t task, uint8_t* output) {
  if (real_bytes == 8) return Generator<double>::fill_runs(&job, task, output);
  Generator<float>::fill_runs(&job, task, output);
}

}  // namespace
}  // namespace troika::kernels::drawing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace troika::kernels {
namespace drawing {
namespace {

HWY_EXPORT(run_task);

void run_block(const Block& block, const RandomJob& job, int real_bytes, uint8_t* output) {
  HWY_DYNAMIC_DISPATCH(run_task)(job, real_bytes, block.index.x, output);
}

}  // namespace
}  // namespace drawing

void random_cpu(const Queue& queue, const RandomProblem& problem) {
  queue.launch(cpu_kernel(queue.device(), "random_runs", drawing::run_block), {.grid = {problem.tasks()}},
               problem.job, problem.real_bytes, problem.output);
}

}  // namespace troika::kernels
#endif
