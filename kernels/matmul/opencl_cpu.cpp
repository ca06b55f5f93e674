#include "embedded/matmul/tiled_cpu.cl.hpp"
#include "kernels/common/arithmetic.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/matmul/problem.hpp"

namespace troika::kernels {
namespace {

constexpr int tile_rows = 6;
constexpr int item_rows = 16 * tile_rows;
/// Steps along k that one work-item packs.
constexpr int packed_steps = 16;

void multiply_one(const Queue& queue, const MatmulProblem& problem) {
  const auto& [type, result_type, a, b, c, batch, m, n, k, wide_alpha, wide_beta, precision, variant] =
      problem;
  const auto alpha = static_cast<float>(wide_alpha);
  const auto beta = static_cast<float>(wide_beta);
  // A tile takes 24 of the 32 registers of AVX-512 or NEON, and 12 of AVX2's 16.
  const int lanes = queue.device().info().warp_width >= 16 ? 16 : 8;
  const int vectors = n <= lanes ? 1 : lanes / 4;
  const int tile_columns = vectors * lanes;
  const auto kernel = [&](std::string_view name) {
    return opencl_kernel(queue.device(), embedded::matmul_tiled_cpu_cl, name,
                         {{"LANES", lanes},
                          {"VECTORS", vectors},
                          {"ROWS", tile_rows},
                          {"ITEM_ROWS", item_rows},
                          {"PACKED_STEPS", packed_steps}});
  };
  // The padding lets the last row of a narrow panel be read as whole vectors.
  const auto pack = [&](const Matrices& matrix, std::int64_t step_stride, std::int64_t lane_stride,
                        std::int64_t extent, int width) {
    Buffer panels = queue.scratch((extent * problem.k + width) * sizeof(float));
    queue.launch(kernel("pack"), {.grid = {divide_up(problem.k, packed_steps)}}, matrix.buffer, matrix.offset,
                 step_stride, lane_stride, problem.k, extent, width, panels);
    return panels;
  };

  const Buffer panels = pack(b, b.row_stride, b.column_stride, n, tile_columns);
  const bool a_packed = a.column_stride != 1;
  const Matrices strips =
      a_packed ? Matrices{pack(a, a.column_stride, a.row_stride, m, tile_rows), 0, k, 1, 0} : a;
  queue.launch(kernel("multiply"), {.grid = {divide_up(m, item_rows) * divide_up(n, tile_columns)}},
               strips.buffer, strips.offset, strips.row_stride, int{a_packed}, panels, c.buffer, c.offset,
               c.row_stride, m, n, k, alpha, beta);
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

const MatmulVersion matmul_opencl_cpu{run, variants};

}  // namespace troika::kernels
