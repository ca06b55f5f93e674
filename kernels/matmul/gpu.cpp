#include "kernels/matmul/gpu.hpp"

#include <algorithm>

#include "kernels/common/arithmetic.hpp"
#include "kernels/matmul/job.h"

namespace troika::kernels {
namespace {

std::int64_t count_tiles(const MatmulTile& tile, const MatmulProblem& problem) {
  return divide_up(problem.m, tile.rows) * divide_up(problem.n, tile.columns);
}

MatmulLines lines_of(const Matrices& matrix) {
  const std::int64_t stride = is_row_major(matrix) ? matrix.row_stride : matrix.column_stride;
  return {matrix.offset, stride,
          matrix.buffer.alignment() >= 16 && matrix.offset % 4 == 0 && stride % 4 == 0};
}

}  // namespace

const MatmulTile& best_tile(std::span<const MatmulTile> tiles, const MatmulProblem& problem,
                            const DeviceInfo& device) {
  return *std::ranges::min_element(tiles, {}, [&](const MatmulTile& tile) {
    const std::int64_t on_busiest_unit = divide_up(count_tiles(tile, problem), device.units);
    return static_cast<double>(on_busiest_unit * tile.rows * tile.columns) / tile.speed;
  });
}

void launch_tiles(const Queue& queue, const Kernel& kernel, const MatmulTile& tile,
                  const MatmulProblem& problem) {
  const MatmulJob job{lines_of(problem.a),
                      lines_of(problem.b),
                      lines_of(problem.c),
                      problem.m,
                      problem.n,
                      problem.k,
                      static_cast<float>(problem.alpha),
                      static_cast<float>(problem.beta)};
  const int threads = tile.rows / tile.patch_rows * (tile.columns / tile.patch_columns);
  queue.launch(kernel, {.grid = {count_tiles(tile, problem)}, .block = {threads}}, job, problem.a.buffer,
               problem.b.buffer, problem.c.buffer);
}

}  // namespace troika::kernels
