#include <algorithm>
#include <array>

#include "embedded/matmul/tiled_cpu.cl.hpp"
#include "kernels/common/arithmetic.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/matmul/cpu_job.h"
#include "kernels/matmul/problem.hpp"

namespace troika::kernels {
namespace {

// The variants differ only in arguments and kernels, so they share one program, which takes seconds to
// compile.
enum class Variant {
  packed,    ///< Both inputs are copied first.
  packed_b,  ///< A row-major `a` of the sum's type is read in place.
  rows,      ///< Row after row times `b`, for vectors.
};

constexpr std::array<std::string_view, 3> variant_names{"packed", "packed-b", "rows"};
/// The variants before this one make each sum as one chain. It does so only for a row-major `b`.
constexpr auto chained_variants = static_cast<std::size_t>(Variant::rows);

/// In the order of their codes in elements_cpu.cl.
constexpr std::array input_types{Type::f16, Type::bf16, Type::f32, Type::f64};

constexpr int tile_rows = 6;
constexpr int piece_rows = 16 * tile_rows;
/// Steps along k that one work-item packs.
constexpr int packed_steps = 16;
constexpr int max_row_columns = 4096;
constexpr std::int64_t max_items = 1 << 30;

Variant variant_of(const MatmulProblem& problem) {
  const bool suits_rows = problem.m == 1 && (is_row_major(problem.b) || !problem.reproducible);
  if (problem.variant.empty()) return suits_rows ? Variant::rows : Variant::packed_b;
  return static_cast<Variant>(std::ranges::find(variant_names, problem.variant) - variant_names.begin());
}

CpuLayout layout_of(const Matrices& matrices) {
  return {matrices.offset, matrices.row_stride, matrices.column_stride, matrices.batch_stride};
}

Matrices transposed(Matrices matrices) {
  std::swap(matrices.row_stride, matrices.column_stride);
  return matrices;
}

/// The program for one type.
struct Kernels {
  const Device* device;
  Type type;
  int lanes;
  int vectors;

  [[nodiscard]] Kernel operator[](std::string_view name) const {
    return opencl_kernel(*device, embedded::matmul_tiled_cpu_cl, name,
                         {{"INPUT", std::ranges::find(input_types, type) - input_types.begin()},
                          {"LANES", lanes},
                          {"VECTORS", vectors},
                          {"ROWS", tile_rows},
                          {"PACKED_STEPS", packed_steps},
                          {"MAX_ROW_COLUMNS", max_row_columns}});
  }
};

/// A tile takes 24 of AVX-512's 32 registers, 24 of NEON's, where a vector takes two, and 12 of AVX2's 16.
Kernels kernels_for(const Device& device, Type type) {
  const int f32_lanes = device.info().warp_width >= 16 ? 16 : 8;
  return {&device, type, type == Type::f64 ? f32_lanes / 2 : f32_lanes, f32_lanes / 4};
}

/// Panels of `width` columns, from matrices of k rows and `extent` columns. The result's row stride is k: the
/// panel of column j starts at j * k. A matrix that the batch shares is packed once.
Matrices pack(const Queue& queue, const Kernels& kernels, const MatmulProblem& problem,
              const Matrices& matrices, std::int64_t extent, int width) {
  const std::int64_t k = problem.k;
  const std::int64_t batch = matrices.batch_stride == 0 ? 1 : problem.batch;
  // The padding lets the last row of a narrow panel be read as whole vectors.
  const Buffer panels = queue.scratch((batch * extent * k + width) * size_of(sum_type(problem.type)));
  queue.launch(kernels["pack"], {.grid = {std::min(batch * divide_up(k, packed_steps), max_items)}},
               matrices.buffer, layout_of(matrices), batch, k, extent, width, panels);
  return {panels, 0, k, 1, batch == 1 ? 0 : extent * k};
}

/// Wide pieces read b in long runs, but every thread needs some.
int row_piece_columns(const MatmulProblem& problem, int units) {
  const std::int64_t wanted = divide_up(units, problem.batch * problem.m);
  const std::int64_t pieces = std::max(wanted, divide_up(problem.n, max_row_columns));
  return static_cast<int>(round_up(divide_up(problem.n, pieces), is_row_major(problem.b) ? 16 : 1));
}

void run(const Queue& queue, const MatmulProblem& problem) {
  const Variant variant = variant_of(problem);
  const bool by_rows = variant == Variant::rows;
  const Kernels kernels = kernels_for(queue.device(), problem.type);
  const Type sum = sum_type(problem.type);
  const int rows = by_rows ? 1 : piece_rows;
  const int columns =
      by_rows ? row_piece_columns(problem, queue.device().info().units) : kernels.vectors * kernels.lanes;

  // Strips of one row make a row-major matrix.
  const bool packs_a = variant == Variant::packed || problem.type != sum || !is_row_major(problem.a);
  const Matrices a =
      packs_a ? pack(queue, kernels, problem, transposed(problem.a), problem.m, by_rows ? 1 : tile_rows)
              : problem.a;
  const Matrices b = by_rows ? problem.b : pack(queue, kernels, problem, problem.b, problem.n, columns);

  const std::int64_t across = divide_up(problem.n, columns);
  const std::int64_t down = divide_up(problem.m, rows);
  const CpuMatmulJob job{.a = layout_of(a),
                         .b = layout_of(b),
                         .c = layout_of(problem.c),
                         .m = problem.m,
                         .n = problem.n,
                         .k = problem.k,
                         .pieces_across = across,
                         .pieces_down = down,
                         .pieces = across * down * problem.batch,
                         .piece_rows = rows,
                         .piece_columns = columns,
                         .a_in_strips = packs_a,
                         .c_is_wide = problem.result_type == sum};
  const auto multiply = [&](auto alpha, auto beta) {
    queue.launch(kernels[by_rows ? "multiply_rows" : "multiply"], {.grid = {std::min(job.pieces, max_items)}},
                 job, alpha, beta, a.buffer, b.buffer, problem.c.buffer);
  };
  if (sum == Type::f64) return multiply(problem.alpha, problem.beta);
  multiply(static_cast<float>(problem.alpha), static_cast<float>(problem.beta));
}

std::vector<std::string> variants(const DeviceInfo& /*device*/, Type /*type*/, Precision /*precision*/,
                                  bool reproducible) {
  return {variant_names.begin(),
          reproducible ? variant_names.begin() + chained_variants : variant_names.end()};
}

}  // namespace

const MatmulVersion matmul_opencl_cpu{run, variants};

}  // namespace troika::kernels
