#include <array>

#include "embedded/matmul/tiled_gpu.cl.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/matmul/gpu.hpp"

namespace troika::kernels {
namespace {

constexpr MatmulTile small_tile{64, 64, 16, 8, 4, 0.75};
/// A patch of 8x16 needs over 200 registers, which only NVIDIA's GPUs are known to give a thread.
constexpr std::array nvidia_tiles{MatmulTile{128, 128, 8, 8, 16, 1.0}, small_tile};
constexpr std::array portable_tiles{MatmulTile{128, 128, 8, 8, 8, 1.0}, small_tile};

void multiply_one(const Queue& queue, const MatmulProblem& problem) {
  const DeviceInfo& device = queue.device().info();
  const MatmulTile& tile =
      best_tile(device.compute_capability > 0 ? nvidia_tiles : portable_tiles, problem, device);
  const Kernel kernel = opencl_kernel(queue.device(), embedded::matmul_tiled_gpu_cl, "matmul_tiled",
                                      {{"ROWS", tile.rows},
                                       {"COLUMNS", tile.columns},
                                       {"DEPTH", tile.depth},
                                       {"PATCH_ROWS", tile.patch_rows},
                                       {"PATCH_COLUMNS", tile.patch_columns},
                                       {"A_ROW_MAJOR", is_row_major(problem.a)},
                                       {"B_ROW_MAJOR", is_row_major(problem.b)}});
  launch_tiles(queue, kernel, tile, problem);
}

void run(const Queue& queue, const MatmulProblem& problem) {
  if (problem.type != Type::f32) throw Error{ErrorCode::unsupported, "matmul: this device takes only f32"};
  MatmulProblem one = problem;
  for (one.batch = 1; one.batch <= problem.batch; ++one.batch) {
    multiply_one(queue, one);
    for (Matrices* matrices : {&one.a, &one.b, &one.c}) matrices->offset += matrices->batch_stride;
  }
}

std::vector<std::string> variants(const DeviceInfo& /*device*/, Type /*type*/, Precision /*precision*/) {
  return {"tiled"};
}

}  // namespace

const MatmulVersion matmul_opencl_gpu{run, variants};

}  // namespace troika::kernels
