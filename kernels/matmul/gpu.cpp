#include "kernels/matmul/gpu.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "kernels/common/arithmetic.hpp"
#include "kernels/matmul/operands.hpp"

namespace troika::kernels {
namespace {

/// A band of tiles is about this many rows of C.
constexpr int band_height = 2048;
/// A launch of this many blocks has fewer than 2^32 threads, as some OpenCL drivers need.
constexpr std::int64_t most_shares = std::int64_t{1} << 23;

std::int64_t tiles_down(const MatmulProblem& problem, const MatmulVariant& variant) {
  return divide_up(problem.m, std::int64_t{variant.rows} * variant.cluster);
}

/// Cuts a product along its batch, its rows or its columns. The cut keeps alignment.
std::array<MatmulProblem, 2> halves_of(const MatmulProblem& problem) {
  MatmulProblem first = problem;
  MatmulProblem second = problem;
  if (problem.batch > 1) {
    first.batch /= 2;
    second.batch -= first.batch;
    for (Matrices* matrices : {&second.a, &second.b, &second.c}) {
      matrices->offset += first.batch * matrices->batch_stride;
    }
  } else if (problem.m > problem.n) {
    first.m = round_up(problem.m / 2, 256);
    second.m -= first.m;
    for (Matrices* matrices : {&second.a, &second.c}) matrices->offset += first.m * matrices->row_stride;
  } else {
    first.n = round_up(problem.n / 2, 256);
    second.n -= first.n;
    for (Matrices* matrices : {&second.b, &second.c}) matrices->offset += first.n * matrices->column_stride;
  }
  return {first, second};
}

}  // namespace

// NOLINTNEXTLINE(misc-no-recursion): each level halves the tiles.
void plan_and_run(const MatmulVariants& variants, PlanRunner run, const Queue& queue,
                  const MatmulProblem& problem) {
  const MatmulPlan plan = plan_matmul(variants, problem, queue.device().info());
  const std::int64_t tiles =
      problem.batch * tiles_down(problem, *plan.variant) * divide_up(problem.n, plan.variant->columns);
  if (tiles <= most_shares) return run(queue, problem, plan);
  for (const MatmulProblem& half : halves_of(problem)) plan_and_run(variants, run, queue, half);
}

MatmulJob job_of(const MatmulProblem& problem, const MatmulPlan& plan) {
  const MatmulVariant& variant = *plan.variant;
  const auto down = static_cast<std::uint32_t>(tiles_down(problem, variant));
  const auto across = static_cast<std::uint32_t>(divide_up(problem.n, variant.columns));
  return {.a = left_lines(problem).layout,
          .b = right_lines(problem).layout,
          .c = lines_of(problem.c, problem.result_type),
          .m = problem.m,
          .n = problem.n,
          .k = problem.k,
          .slice_depth = plan.slice_depth,
          .slices = static_cast<std::uint32_t>(plan.slices),
          .tiles_down = down,
          .tiles_across = across,
          .band_rows = std::min<std::uint32_t>(down, band_height / (variant.rows * variant.cluster)),
          .shares = static_cast<std::uint32_t>(problem.batch * plan.slices * down * across),
          .narrow = size_of(problem.result_type) == 2 ? 1U : 0U};
}

MatmulVariant fma_variant(Type type, TileShape shape, TileCosts costs) {
  const auto [rows, columns, depth, patch_rows, patch_columns] = shape;
  return {.name = fmt::format("fma-{}x{}x{}-{}x{}", rows, columns, depth, patch_rows, patch_columns),
          .method = MatmulMethod::fma,
          .type = type,
          .precision = Precision::full,
          .rows = rows,
          .columns = columns,
          .depth = depth,
          .patch_rows = patch_rows,
          .patch_columns = patch_columns,
          .costs = costs};
}

MatmulVariant mma_variant(MmaForm form, TileShape shape, int stages, TileCosts costs) {
  constexpr std::array types{Type::f16, Type::bf16, Type::f32, Type::f64, Type::f64};
  MatmulVariant variant = fma_variant(types[form], shape, costs);
  variant.name = fmt::format("mma{}-{}x{}x{}s{}", form == mma_f64_m8 ? "8" : "", variant.rows,
                             variant.columns, variant.depth, stages);
  variant.method = MatmulMethod::mma;
  variant.precision = form == mma_tf32 ? Precision::tf32 : Precision::full;
  variant.stages = stages;
  variant.least_capability = form == mma_f64 ? 90 : 80;
  variant.form = form;
  return variant;
}

int block_threads(const MatmulVariant& variant) {
  const int patches = variant.rows / variant.patch_rows * (variant.columns / variant.patch_columns);
  return variant.method == MatmulMethod::mma ? 32 * patches : patches;
}

std::size_t mma_shared_bytes(const MatmulVariant& variant, bool a_along_k, bool b_along_k) {
  const std::size_t element = size_of(variant.type);
  return variant.stages * (MMA_PANEL_BYTES(element, a_along_k, variant.rows, variant.depth) +
                           MMA_PANEL_BYTES(element, b_along_k, variant.columns, variant.depth));
}

std::size_t mma_shared_bytes(const MatmulVariant& variant) {
  return std::max(mma_shared_bytes(variant, true, true), mma_shared_bytes(variant, false, false));
}

MatmulProblem sliced_problem(const Queue& queue, const MatmulProblem& problem, const MatmulPlan& plan) {
  const std::int64_t pitch = round_up(problem.n, 4);
  MatmulProblem sliced = problem;
  sliced.result_type = sum_type(problem.type);
  sliced.alpha = 1;
  sliced.beta = 0;
  sliced.c = {queue.scratch(plan.slices * count_quads(problem) * 4 * size_of(sliced.result_type)), 0, pitch,
              1, problem.m * pitch};
  return sliced;
}

std::int64_t count_quads(const MatmulProblem& problem) {
  return problem.batch * problem.m * divide_up(problem.n, 4);
}

Launch slices_launch(const Kernel& kernel, const MatmulProblem& problem, const MatmulPlan& plan) {
  const auto power_of_two = [](std::int64_t most) -> std::int64_t {
    return std::bit_floor(static_cast<unsigned>(std::max<std::int64_t>(most, 1)));
  };
  const std::int64_t threads = power_of_two(std::min<int>(slice_threads, kernel.info().max_block_threads));
  // A thread adds 4 to 8 slices, unless a block would then read less than a cache line of each.
  const std::int64_t groups = power_of_two(std::min(plan.slices / 4, threads / 8));
  return {.grid = {divide_up(count_quads(problem), threads / groups)}, .block = {threads / groups, groups}};
}

}  // namespace troika::kernels
