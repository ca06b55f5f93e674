#include "embedded/convolve/bytes_gpu.cl.hpp"
#include "embedded/convolve/dense_gpu.cl.hpp"
#include "embedded/convolve/separable_gpu.cl.hpp"
#include "embedded/convolve/window_gpu.cl.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/convolve/gpu_tiles.hpp"
#include "kernels/convolve/gpu_window.hpp"

namespace troika::kernels {
namespace {

Kernel window_kernel(const Device& device, const ConvolveProblem& problem) {
  const Define side{"SIDE", problem.taps->rows};
  if (problem.image.type() == Type::f32) {
    return opencl_kernel(device, embedded::convolve_window_gpu_cl, "convolve_window", {side});
  }
  return opencl_kernel(device, embedded::convolve_bytes_gpu_cl, "convolve_bytes",
                       {side, {"CHANNELS", problem.image.shape()[3]}});
}

Kernel tile_kernel(const Device& device, TileKernel kernel, bool f64) {
  const Define type{"F64", f64 ? 1 : 0};
  if (kernel == TileKernel::separable) {
    return opencl_kernel(device, embedded::convolve_separable_gpu_cl, "convolve_separable", {type});
  }
  return opencl_kernel(device, embedded::convolve_dense_gpu_cl, "convolve_dense",
                       {type,
                        {"SMALL_FILTER", kernel == TileKernel::small ? 1 : 0},
                        {"ORDERED", kernel == TileKernel::ordered ? 1 : 0}});
}

}  // namespace

void convolve_opencl_gpu(const Queue& queue, const ConvolveProblem& problem) {
  if (suits_window(problem)) {
    launch_window(queue, window_kernel(queue.device(), problem), problem);
  } else {
    convolve_in_tiles(queue, problem, {tile_kernel, false});
  }
}

}  // namespace troika::kernels
