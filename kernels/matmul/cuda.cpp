#include <fmt/core.h>

#include <array>

#include "embedded/matmul/simt.cu.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/matmul/gpu.hpp"

namespace troika::kernels {
namespace {

/// Those that simt.cu compiles.
constexpr std::array tiles{MatmulTile{128, 128, 8, 8, 16, 1.0}, MatmulTile{64, 64, 16, 8, 4, 0.75}};

char layout_of(const Matrices& matrix) { return is_row_major(matrix) ? 'r' : 'c'; }

void multiply_one(const Queue& queue, const MatmulProblem& problem) {
  const MatmulTile& tile = best_tile(tiles, problem, queue.device().info());
  const std::string name =
      fmt::format("matmul_{}x{}_{}{}", tile.rows, tile.columns, layout_of(problem.a), layout_of(problem.b));
  launch_tiles(queue, cuda_kernel(queue.device(), embedded::matmul_simt_cu, name), tile, problem);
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

const MatmulVersion matmul_cuda{run, variants};

}  // namespace troika::kernels
