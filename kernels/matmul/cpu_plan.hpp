// How the CPU backend cuts up a product: the variants, and the choice among them.
#pragma once

#include <string>
#include <vector>

#include "kernels/matmul/microkernel.hpp"
#include "kernels/matmul/problem.hpp"

namespace troika::kernels {

struct CpuMatmulPlan {
  bool by_rows;  ///< Row after row times `b`, in place of tiles.
  bool packs_a;
  bool packs_b;
  // The most that a block works on at once.
  int chunk_rows;
  int chunk_columns;
  int slab_depth;
  /// Parts of k that are multiplied apart and then added. It depends on the problem alone.
  int slices;
  /// Across and down one matrix of c, and along the batch's slices.
  Dim3 grid;
  // A block's shared memory holds what it copies of `a`, and after that what it copies of `b`, or a row's
  // sums.
  std::int64_t a_bytes;
  std::int64_t shared_bytes;
};

[[nodiscard]] CpuMatmulPlan plan_cpu_matmul(const MatmulProblem& problem, const Microkernel& microkernel,
                                            int threads);

[[nodiscard]] std::vector<std::string> cpu_matmul_variants(bool reproducible);

}  // namespace troika::kernels
