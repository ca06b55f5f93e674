// Convolution on the CPU backend: the walk of cpu_walk.h over the patches of cpu_patches-inl.hpp.
#include "kernels/common/highway.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/convolve/cpu_plan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/convolve/cpu.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "kernels/convolve/cpu_patches-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::HWY_NAMESPACE {
namespace convolution {

#include "kernels/convolve/cpu_walk.h"

template <typename Sum>
void filter_bands(const Block& block, const unsigned char* image, unsigned char* output, const Sum* taps,
                  const ConvolveBands& p, Sum border_value) {
  for (std::int64_t band = block.index.x; band < p.bands; band += block.grid.x) {
    filter_band(&p, band, p.raw_pitch > 0, image, output, taps, border_value, patch_vectors * lanes<Sum>,
                reinterpret_cast<Sum*>(block.shared.data()));
  }
  if (p.stream) hwy::FlushStream();
}

}  // namespace convolution

namespace {

int rows_per_step() { return convolution::step_rows; }

void bands_f32(const Block& block, const unsigned char* image, unsigned char* output, const float* taps,
               const ConvolveBands& p, float border_value) {
  convolution::filter_bands(block, image, output, taps, p, border_value);
}

void bands_f64(const Block& block, const unsigned char* image, unsigned char* output, const double* taps,
               const ConvolveBands& p, double border_value) {
  convolution::filter_bands(block, image, output, taps, p, border_value);
}

}  // namespace
}  // namespace troika::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace troika::kernels {

HWY_EXPORT(rows_per_step);
HWY_EXPORT(bands_f32);
HWY_EXPORT(bands_f64);

void convolve_cpu(const Queue& queue, const ConvolveProblem& problem) {
  // The first dispatch chooses the target, so those after it name that target's own functions.
  const int step_rows = HWY_DYNAMIC_DISPATCH(rows_per_step)();
  const Kernel kernel =
      problem.image.type() == Type::f64
          ? cpu_kernel(queue.device(), "convolve_bands_f64", &HWY_DYNAMIC_DISPATCH(bands_f64))
          : cpu_kernel(queue.device(), "convolve_bands", &HWY_DYNAMIC_DISPATCH(bands_f32));
  convolve_in_bands(queue, problem, kernel, step_rows);
}

}  // namespace troika::kernels
#endif
