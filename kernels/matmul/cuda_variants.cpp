#include <fmt/core.h>

#include "kernels/matmul/cuda.hpp"
#include "kernels/matmul/cuda_tiles.h"
#include "kernels/matmul/mma_layout.h"
#include "kernels/matmul/wgmma_layout.h"

namespace troika::kernels {
namespace {

constexpr int hopper = 90;

bool runs_on(const MatmulVariant& variant, const DeviceInfo& device) {
  // Later GPUs run the PTX for Ampere, which has none of Hopper's instructions.
  if (variant.least_capability == hopper) return device.compute_capability == hopper;
  return variant.method == MatmulMethod::fma || mma_shared_bytes(variant) <= device.max_shared_bytes;
}

void add_wgmma(std::vector<MatmulVariant>& variants, Type type, Precision precision, int rows, int columns,
               int stages, int staging_boxes, TileCosts costs, double paired_rate) {
  MatmulVariant variant{.name = fmt::format("{}-{}x{}s{}", precision == Precision::split ? "split" : "wgmma",
                                            rows, columns, stages),
                        .method = MatmulMethod::wgmma,
                        .type = type,
                        .precision = precision,
                        .rows = rows,
                        .columns = columns,
                        .depth = wgmma::line_bytes / (precision == Precision::tf32 ? 4 : 2),
                        .stages = stages,
                        .least_capability = hopper,
                        .costs = costs,
                        .form = staging_boxes,
                        .kernel = fmt::format("wgmma_{}_{}_{}x{}_{}", name_of(type), name_of(precision), rows,
                                              columns, stages)};
  variants.push_back(variant);
  if (paired_rate == 0) return;
  variant.name += "-paired";
  variant.cluster = 2;
  variant.costs.rate = paired_rate;
  variants.push_back(variant);
}

MatmulVariants make_variants() {
  std::vector<MatmulVariant> all;
  // NOLINTBEGIN(bugprone-macro-parentheses)
#define ADD_WGMMA(TYPE, PRECISION, ROWS, COLUMNS, STAGES, STAGING_BOXES, RATE, PAIRED_RATE, START) \
  add_wgmma(all, Type::TYPE, Precision::PRECISION, ROWS, COLUMNS, STAGES, STAGING_BOXES,           \
            {1, RATE, 1, START}, PAIRED_RATE);
  TROIKA_WGMMA_TILES(ADD_WGMMA)

#define ADD_MMA(TYPE, FORM, ROWS, COLUMNS, DEPTH, WARP_ROWS, WARP_COLUMNS, STAGES, ...)                     \
  all.push_back(mma_variant(FORM, {ROWS, COLUMNS, DEPTH, WARP_ROWS, WARP_COLUMNS}, STAGES, {__VA_ARGS__})); \
  all.back().kernel = #FORM "_" #ROWS "x" #COLUMNS "x" #DEPTH;
  TROIKA_HOPPER_MMA_TILES(ADD_MMA)
  TROIKA_MMA_TILES(ADD_MMA)

#define ADD_FMA(TYPE, ROWS, COLUMNS, DEPTH, PATCH_ROWS, PATCH_COLUMNS, ...)                                 \
  all.push_back(fma_variant(Type::TYPE, {ROWS, COLUMNS, DEPTH, PATCH_ROWS, PATCH_COLUMNS}, {__VA_ARGS__})); \
  all.back().kernel = "fma_" #TYPE "_" #ROWS "x" #COLUMNS "x" #DEPTH;
  TROIKA_FMA_TILES(ADD_FMA)
  // NOLINTEND(bugprone-macro-parentheses)
  return {std::move(all), runs_on};
}

}  // namespace

const MatmulVariants& cuda_variants() {
  // Never destroyed, since a host's own destructors may still multiply.
  static const auto* const variants = new MatmulVariants{make_variants()};
  return *variants;
}

std::string cuda_kernel_name(const MatmulVariant& variant, const MatmulProblem& problem) {
  return variant.kernel + (is_row_major(problem.a) ? "_r" : "_c") + (is_row_major(problem.b) ? 'r' : 'c');
}

}  // namespace troika::kernels
