// Convolution on the CPU backend. The direct method is the walk of cpu_walk.h over the patches of
// cpu_patches-inl.hpp, and the FFT method is the tiles of cpu_fused-inl.hpp.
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
}  // namespace troika::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#include "kernels/convolve/cpu_fused-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::HWY_NAMESPACE {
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

template <typename Sum>
void launch_tiles_of(const Queue& queue, const ConvolveProblem& problem, const Tiling& tiling,
                     std::string_view name) {
  constexpr std::int64_t max_blocks = 1 << 30;
  const SpectralJob job = spectral_job(problem, tiling);
  const Launch launch{.grid = {std::min(job.tiles, max_blocks)},
                      .shared_bytes = convolution::FusedWork<Sum>{job}.size * sizeof(Sum)};
  const FusedTables tables = fused_tables(queue.device(), problem, tiling);
  queue.launch(cpu_kernel(queue.device(), name, &convolution::filter_tiles<Sum>), launch, job, tables.stages,
               static_cast<Sum>(problem.border_value), problem.image.buffer(), problem.output.buffer(),
               problem.taps->device, tables.twiddles, tables.orders, tables.response);
}

void launch_tiles(const Queue& queue, const ConvolveProblem& problem, const Tiling& tiling) {
  if (problem.sum_type() == Type::f64) {
    launch_tiles_of<double>(queue, problem, tiling, "convolve_fused_f64_" HWY_STR(HWY_NAMESPACE));
  } else {
    launch_tiles_of<float>(queue, problem, tiling, "convolve_fused_f32_" HWY_STR(HWY_NAMESPACE));
  }
}

}  // namespace
}  // namespace troika::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace troika::kernels {

HWY_EXPORT(launch_bands);
HWY_EXPORT(launch_tiles);

void convolve_cpu(const Queue& queue, const ConvolveProblem& problem) {
  HWY_DYNAMIC_DISPATCH(launch_bands)(queue, problem);
}

void convolve_fused(const Queue& queue, const ConvolveProblem& problem, const Tiling& tiling) {
  HWY_DYNAMIC_DISPATCH(launch_tiles)(queue, problem, tiling);
}

}  // namespace troika::kernels
#endif
