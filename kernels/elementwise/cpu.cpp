// Elementwise operations on the CPU backend: a block runs a task of runs.h, whose loops the compiler
// vectorises for each of Highway's targets.
#include <array>
#include <cmath>

#include "kernels/common/highway.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/elementwise/job.h"
#include "kernels/elementwise/problem.hpp"
#include "kernels/walk/elements.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/cpu.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::mapping::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::atan2, std::copysign, std::cos, std::fabs, std::fma, std::log1p, std::rint, std::sin, std::sqrt;

INLINE bool is_whole_lines(const char* first, int bytes) {
  return (reinterpret_cast<std::uintptr_t>(first) | bytes) % 64 == 0;
}

INLINE void stream_out(const char* source, int bytes, char* target) {
  constexpr hn::ScalableTag<uint8_t> tag;
  for (int at = 0; at < bytes; at += static_cast<int>(hn::Lanes(tag))) {
    hn::Stream(hn::Load(tag, reinterpret_cast<const uint8_t*>(source + at)), tag,
               reinterpret_cast<uint8_t*>(target + at));
  }
}

template <typename Part, int parts>
struct Mapper {
#include "kernels/walk/arithmetic.h"
#include "kernels/walk/runs.h"
//
#include "kernels/common/real_bits.h"
#include "kernels/elementwise/functions.h"
//
#include "kernels/elementwise/complexes.h"
#include "kernels/elementwise/operations.h"
#include "kernels/elementwise/runs.h"

  static void run(const Block& block, const ElementwiseJob& job, char* output, const char* a, const char* b,
                  const char* c) {
    map_runs(&job, block.index.x, block.grid.x, output, a, b, c);
    if (job.walk.streams != 0) hwy::FlushStream();
  }
};

using Task = decltype(&Mapper<float, 1>::run);

Task task_for(Type arithmetic) {
  switch (arithmetic) {
    case Type::i32: return Mapper<int32_t, 1>::run;
    case Type::i64: return Mapper<int64_t, 1>::run;
    case Type::f32: return Mapper<float, 1>::run;
    case Type::f64: return Mapper<double, 1>::run;
    case Type::c32: return Mapper<float, 2>::run;
    default: return Mapper<double, 2>::run;
  }
}

}  // namespace
}  // namespace troika::kernels::mapping::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace troika::kernels {
namespace mapping {
namespace {

HWY_EXPORT(task_for);

Kernel kernel_for(const Device& device, Type arithmetic) {
  return cpu_kernel(device, std::string{"elementwise_"}.append(name_of(arithmetic)),
                    [arithmetic](const Block& block, const ElementwiseJob& job, char* output, const char* a,
                                 const char* b, const char* c) {
                      HWY_DYNAMIC_DISPATCH(task_for)(arithmetic)(block, job, output, a, b, c);
                    });
}

}  // namespace
}  // namespace mapping

Kernel cpu_elementwise_kernel(const Device& device, Type arithmetic) {
  return mapping::kernel_for(device, arithmetic);
}

}  // namespace troika::kernels
#endif
