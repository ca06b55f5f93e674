#include "kernels/matmul/cpu_plan.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/common/arithmetic.hpp"

namespace troika::kernels {
namespace {

enum class Variant {
  packed,    ///< Both inputs are copied, in pieces that suit the caches.
  deep,      ///< The same in slabs twice as deep, which pass over c half as often.
  packed_b,  ///< A row-major `a` is read in place.
  skinny,    ///< A row-major `b` is read in place, a few rows at a time, which pays where c has few rows.
  small,     ///< Both are read in place if they can be, and a matrix is never shared among threads.
  rows,      ///< Row after row times `b`, for vectors.
  sliced,    ///< Threads share out k, for a small c with long sums.
};

constexpr std::array<std::string_view, 7> variant_names{"packed", "deep", "packed-b", "skinny",
                                                        "small",  "rows", "sliced"};
/// The variants before this one make each sum as one chain, whatever the layout.
constexpr auto chained_variants = static_cast<std::size_t>(Variant::rows);

/// Multiply-adds that are worth waking a thread for.
constexpr double min_thread_work = 1 << 19;
/// Of bringing an element of an input from memory, in multiply-adds.
constexpr double fetch_cost = 24;

/// A strip of `a` of this depth stays in the first-level cache while panels of `b` stream through it.
constexpr int usual_slab_depth = 512;
/// As many rows of `b` as the hardware follows as streams.
constexpr int skinny_slab_depth = 16;
/// Long enough for a stream, and short enough for a row or its sums to stay in the first-level cache.
constexpr int run_bytes = 16 << 10;
/// The sums of a skinny block have rows of at most this length.
constexpr int skinny_row_bytes = 2 << 10;
/// A thread's share of the third-level cache.
constexpr std::int64_t max_chunk_of_a_bytes = 2 << 20;

// Besides twice the operands, these two are all the workspace that a product may take.
constexpr std::int64_t max_slices_bytes = 4 << 20;
constexpr double spare_shared_bytes = 24 << 20;

std::int64_t second_level_cache_bytes() {
  constexpr std::int64_t assumed = 512 << 10;
#ifdef _SC_LEVEL2_CACHE_SIZE
  static const std::int64_t reported = sysconf(_SC_LEVEL2_CACHE_SIZE);
  if (reported > 0) return std::clamp(reported, assumed / 2, 4 * assumed);
#endif
  return assumed;
}

double product(std::int64_t x, std::int64_t y, std::int64_t z) {
  return static_cast<double>(x) * static_cast<double>(y) * static_cast<double>(z);
}

std::int64_t sum_bytes(const MatmulProblem& problem) { return sum_type(problem.type) == Type::f64 ? 8 : 4; }

/// Of one matrix of the batch, in multiply-adds.
double work_of(const MatmulProblem& problem) {
  const auto [m, n, k] = std::array{problem.m, problem.n, problem.k};
  const double elements = product(m + n, k, 1) + product(m, n, 1);
  return (product(m, n, k) + fetch_cost / 4 * elements) * static_cast<double>(sum_bytes(problem)) / 4;
}

// The next two choices set the order of the additions, so they look at nothing but the problem.

bool suits_slices(const MatmulProblem& problem) {
  return !problem.reproducible && product(problem.batch, problem.m, problem.n) <= 4096 &&
         problem.batch < 16 && problem.k >= 8192 && work_of(problem) >= 4 * min_thread_work;
}

/// Short dot products are mostly their final additions, which tiles do without.
bool suits_rows(const MatmulProblem& problem) {
  return problem.m == 1 && (is_row_major(problem.b) || (problem.k >= 32 && !problem.reproducible));
}

/// The variant for a product whose k is not to be cut.
Variant choose_unsliced(const MatmulProblem& problem) {
  if (suits_rows(problem)) return Variant::rows;
  if (work_of(problem) < 2 * min_thread_work) return Variant::small;
  if (problem.m <= 3 * strip_rows && is_row_major(problem.b) && problem.n >= 256) return Variant::skinny;
  // Rows that lie whole pages apart compete for a few sets of the cache, so a strip of them does not stay
  // there.
  const bool evicts_itself = problem.a.row_stride * sum_bytes(problem) % 4096 == 0;
  return evicts_itself && problem.n > 2048 ? Variant::packed : Variant::packed_b;
}

Variant variant_of(const MatmulProblem& problem) {
  if (problem.variant.empty()) return suits_slices(problem) ? Variant::sliced : choose_unsliced(problem);
  return static_cast<Variant>(std::ranges::find(variant_names, problem.variant) - variant_names.begin());
}

int count_slices(const MatmulProblem& problem) {
  constexpr int min_slice_depth = 512;
  constexpr int max_slices = 64;
  const std::int64_t room = max_slices_bytes / sum_bytes(problem) / problem.batch / problem.m / problem.n;
  return static_cast<int>(
      std::clamp<std::int64_t>(std::min(problem.k / min_slice_depth, room), 1, max_slices));
}

/// The cut of each c that should finish first. Small blocks share out evenly, but fetch a and b more often.
Dim3 cut_matrices(std::int64_t matrices, std::int64_t strips, std::int64_t panels, int panel_columns,
                  std::int64_t min_across, std::int64_t threads, int max_rounds) {
  constexpr double straggling = 0.25;  // Threads never finish together: the part of a block that one lags by.
  Dim3 best{min_across};
  double best_time = HUGE_VAL;
  for (int rounds = 1; rounds <= max_rounds && threads > 1; rounds *= 2) {
    const std::int64_t blocks = divide_up(rounds * threads, matrices);
    const auto square = static_cast<std::int64_t>(
        std::sqrt(product(blocks, panels, panel_columns) / product(strips, strip_rows, 1)));
    for (const std::int64_t wanted : {square, square + 1, std::int64_t{1}, blocks}) {
      const std::int64_t across = std::clamp(std::min(wanted, blocks), min_across, panels);
      const std::int64_t down = std::clamp<std::int64_t>(blocks / across, 1, strips);
      const double time = (static_cast<double>(divide_up(matrices * across * down, threads)) + straggling) *
                          (product(divide_up(strips, down), strip_rows, 1) + fetch_cost) *
                          (product(divide_up(panels, across), panel_columns, 1) + fetch_cost);
      if (time < best_time) {
        best = {across, down};
        best_time = time;
      }
    }
  }
  return best;
}

Dim3 choose_grid(const MatmulProblem& problem, Variant variant, int slices, int panel_columns, int units) {
  const double work = work_of(problem) * static_cast<double>(problem.batch);
  const auto threads = static_cast<std::int64_t>(std::clamp<double>(work / min_thread_work, 1, units));
  const std::int64_t matrices = problem.batch * slices;
  Dim3 grid;
  if (variant != Variant::small) {
    // Every slab passes over a block's sums, so shallow ones need those to stay in the cache.
    const std::int64_t panels = divide_up(problem.n, panel_columns);
    const std::int64_t min_across =
        variant == Variant::skinny ? divide_up(problem.n * sum_bytes(problem), skinny_row_bytes) : 1;
    // Where b is streamed row by row, narrow blocks would break the streams.
    const bool streams_b =
        variant == Variant::skinny || (variant == Variant::rows && is_row_major(problem.b));
    grid = cut_matrices(matrices, divide_up(problem.m, strip_rows), panels, panel_columns,
                        std::min<std::int64_t>(min_across, INT32_MAX), threads, streams_b ? 1 : 8);
  }
  grid.z = threads == 1 ? 1 : std::min(matrices, 16 * threads);
  return grid;
}

/// The size of the fewest nearly equal pieces of `extent`, in whole units, that stay within `most`.
int even_piece(std::int64_t extent, std::int64_t most, int unit) {
  if (extent <= most) return static_cast<int>(round_up(std::max<std::int64_t>(extent, 1), unit));
  const std::int64_t units = divide_up(extent, unit);
  return static_cast<int>(divide_up(units, divide_up(units, std::max<std::int64_t>(most / unit, 1))) * unit);
}

}  // namespace

CpuMatmulPlan plan_cpu_matmul(const MatmulProblem& problem, const Microkernel& microkernel, int threads) {
  CpuMatmulPlan plan{};
  Variant variant = variant_of(problem);
  plan.slices = variant == Variant::sliced ? count_slices(problem) : 1;
  if (variant == Variant::sliced) variant = choose_unsliced(problem);
  const int width = microkernel.panel_columns;
  plan.grid = choose_grid(problem, variant, plan.slices, width, threads);

  const std::int64_t bytes = sum_bytes(problem);
  const std::int64_t rows = divide_up(divide_up(problem.m, strip_rows), plan.grid.y) * strip_rows;
  const std::int64_t columns = divide_up(divide_up(problem.n, width), plan.grid.x) * width;
  const std::int64_t depth = divide_up(problem.k, plan.slices);
  const bool is_narrow = problem.type != sum_type(problem.type);
  constexpr int line = 16;
  if (variant == Variant::rows) {
    plan.by_rows = true;
    plan.packs_a = is_narrow || !is_row_major(problem.a);
    plan.slab_depth = even_piece(depth, run_bytes / bytes, line);
    plan.chunk_columns = even_piece(columns, run_bytes / bytes, width);
    plan.a_bytes = plan.slab_depth * bytes;
    plan.shared_bytes = plan.a_bytes + plan.chunk_columns * bytes;
    return plan;
  }

  const bool packs_both = variant == Variant::packed || variant == Variant::deep;
  plan.packs_a = is_narrow || packs_both || (variant == Variant::packed_b && !is_row_major(problem.a));
  plan.packs_b = is_narrow || packs_both || variant == Variant::packed_b || !is_row_major(problem.b);
  const int deepest = variant == Variant::skinny ? skinny_slab_depth
                      : variant == Variant::deep ? 2 * usual_slab_depth
                                                 : usual_slab_depth;
  plan.slab_depth = even_piece(depth, deepest, line);

  // Packed b takes half of the second-level cache, and a chunk of a waits in the third.
  const double inputs =
      product(problem.m + problem.n, problem.k, static_cast<std::int64_t>(size_of(problem.type)));
  const auto allowed =
      static_cast<std::int64_t>(std::min((spare_shared_bytes + 2 * inputs) / threads / 2, 0x1p30));
  const std::int64_t line_bytes = plan.slab_depth * bytes;
  plan.chunk_columns =
      even_piece(columns, std::min(second_level_cache_bytes() / 2, allowed) / line_bytes, width);
  plan.chunk_rows = even_piece(rows, std::min(max_chunk_of_a_bytes, allowed) / line_bytes, strip_rows);
  plan.a_bytes = plan.packs_a ? plan.chunk_rows * line_bytes : 0;
  // Where b is read in place, a last panel that ends within a vector is still packed.
  plan.shared_bytes = plan.a_bytes + (plan.packs_b ? plan.chunk_columns : width) * line_bytes;
  return plan;
}

std::vector<std::string> cpu_matmul_variants(bool reproducible) {
  return {variant_names.begin(),
          reproducible ? variant_names.begin() + chained_variants : variant_names.end()};
}

}  // namespace troika::kernels
