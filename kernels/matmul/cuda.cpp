#include <fmt/core.h>

#include <array>

#include "embedded/matmul/simt.cu.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/matmul/gpu.hpp"

namespace troika::kernels {
namespace {

/// Those that simt.cu compiles.
constexpr std::array tiles{MatmulTile{128, 128, 8, 8, 16, 1.0}, MatmulTile{64, 64, 16, 8, 4, 0.75}};

char layout_of(const Matrix& matrix) { return is_row_major(matrix) ? 'r' : 'c'; }

}  // namespace

void matmul_cuda(const Queue& queue, const MatmulProblem& problem) {
  const MatmulTile& tile = best_tile(tiles, problem, queue.device().info());
  const std::string name =
      fmt::format("matmul_{}x{}_{}{}", tile.rows, tile.columns, layout_of(problem.a), layout_of(problem.b));
  launch_tiles(queue, cuda_kernel(queue.device(), embedded::matmul_simt_cu, name), tile, problem);
}

}  // namespace troika::kernels
