#include <fmt/core.h>

#include "embedded/convolve/bytes.cu.hpp"
#include "embedded/convolve/tiles_f32.cu.hpp"
#include "embedded/convolve/tiles_f64.cu.hpp"
#include "embedded/convolve/unrolled.cu.hpp"
#include "embedded/convolve/window.cu.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/convolve/gpu_tiles.hpp"
#include "kernels/convolve/gpu_window.hpp"

namespace troika::kernels {
namespace {

Kernel window_kernel(const Device& device, const ConvolveProblem& problem) {
  const std::int64_t side = problem.taps->rows;
  if (problem.image.type() == Type::f32) {
    return cuda_kernel(device, embedded::convolve_window_cu, fmt::format("convolve_window_{}", side));
  }
  return cuda_kernel(device, embedded::convolve_bytes_cu,
                     fmt::format("convolve_bytes_{}_{}", side, problem.image.shape()[3]));
}

Kernel tile_kernel(const Device& device, TileKernel kernel, bool f64) {
  if (kernel == TileKernel::unrolled)
    return cuda_kernel(device, embedded::convolve_unrolled_cu, "convolve_unrolled");
  const std::string_view name = kernel == TileKernel::separable ? "separable"
                                : kernel == TileKernel::ordered ? "ordered"
                                                                : "dense";
  return cuda_kernel(device, f64 ? embedded::convolve_tiles_f64_cu : embedded::convolve_tiles_f32_cu,
                     fmt::format("convolve_{}_{}", name, f64 ? "f64" : "f32"));
}

}  // namespace

void convolve_cuda(const Queue& queue, const ConvolveProblem& problem) {
  if (suits_window(problem)) {
    launch_window(queue, window_kernel(queue.device(), problem), problem);
  } else {
    convolve_in_tiles(queue, problem, {tile_kernel, true});
  }
}

}  // namespace troika::kernels
