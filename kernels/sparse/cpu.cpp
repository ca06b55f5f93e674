// The sparse kernels on the CPU backend: a block runs a task of product_cpu.h. Scattered loads set the speed,
// so one instruction set serves.
#include "embedded/sparse/kernels.cu.hpp"
#include "embedded/sparse/kernels_cpu.cl.hpp"
#include "embedded/sparse/kernels_gpu.cl.hpp"
#include "kernels/common/real_kernels.hpp"
#include "kernels/sparse/job.h"
#include "kernels/sparse/state.hpp"

namespace troika::kernels {
namespace {

template <typename Real>
struct Sparse {
#include "kernels/common/real.h"
#include "kernels/sparse/rows.h"
//
#include "kernels/sparse/product_cpu.h"

  static std::vector<CpuKernel> all() {
    return {{"sparse_tiles",
             [](const Block& block, PRODUCT_PARAMETERS(Real)) {
               multiply_tiles(PRODUCT_ARGUMENTS, block.index.x, block.grid.x);
             }},
            {"sparse_join",
             [](const Block& block, JOIN_PARAMETERS(Real)) { join_pieces(JOIN_ARGUMENTS, block.index.x); }},
            {"sparse_levels", [](const Block& block, LEVELS_PARAMETERS(Real)) {
               solve_levels(LEVELS_ARGUMENTS, block.index.x, block.grid.x);
             }}};
  }
};

std::vector<CpuKernel> cpu_kernels(Type type) {
  return type == Type::f64 ? Sparse<double>::all() : Sparse<float>::all();
}

}  // namespace

Kernel sparse_kernel(const Device& device, std::string_view name, Type type) {
  return RealKernels{&embedded::sparse_kernels_cu, &embedded::sparse_kernels_gpu_cl,
                     &embedded::sparse_kernels_cpu_cl, cpu_kernels}(device, name, type);
}

}  // namespace troika::kernels
