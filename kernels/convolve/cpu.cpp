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

/// The plan suits one target's patches, so each target has kernels of its own.
void launch_bands(const Queue& queue, const ConvolveProblem& problem) {
  constexpr std::string_view f32_name = "convolve_bands_f32_" HWY_STR(HWY_NAMESPACE);
  constexpr std::string_view f64_name = "convolve_bands_f64_" HWY_STR(HWY_NAMESPACE);
  const Kernel kernel = problem.image.type() == Type::f64
                            ? cpu_kernel(queue.device(), f64_name, &convolution::filter_bands<double>)
                            : cpu_kernel(queue.device(), f32_name, &convolution::filter_bands<float>);
  convolve_in_bands(queue, problem, kernel, convolution::step_rows);
}

}  // namespace
}  // namespace troika::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace troika::kernels {

HWY_EXPORT(launch_bands);

void convolve_cpu(const Queue& queue, const ConvolveProblem& problem) {
  HWY_DYNAMIC_DISPATCH(launch_bands)(queue, problem);
}

}  // namespace troika::kernels
#endif
