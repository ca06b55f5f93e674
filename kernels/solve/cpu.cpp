// The solvers' kernels on the CPU backend: a block runs a task of vectors_cpu.h. Memory sets the speed, so
// one instruction set serves.
#include <cmath>

#include "embedded/solve/kernels.cu.hpp"
#include "embedded/solve/kernels_cpu.cl.hpp"
#include "embedded/solve/kernels_gpu.cl.hpp"
#include "kernels/common/real_kernels.hpp"
#include "kernels/solve/iteration.hpp"
#include "kernels/solve/job.h"

namespace troika::kernels {
namespace {

using std::fabs, std::sqrt;

template <typename Real>
struct Solver {
#include "kernels/solve/decisions.h"
#include "kernels/solve/vectors_cpu.h"

  static std::vector<CpuKernel> all() {
    return {
        {"solve_dots", [](const Block& block,
                          DOTS_PARAMETERS(Real)) { find_dots(DOTS_ARGUMENTS, block.index.x, block.grid.x); }},
        {"solve_advance",
         [](const Block& block, ADVANCE_PARAMETERS(Real)) {
           advance(ADVANCE_ARGUMENTS, block.index.x, block.grid.x);
         }},
        {"solve_direct",
         [](const Block& block, DIRECT_PARAMETERS(Real)) {
           direct(DIRECT_ARGUMENTS, block.index.x, block.grid.x);
         }},
        {"solve_decide", [](const Block& /*block*/, DECIDE_PARAMETERS(Real)) { decide(DECIDE_ARGUMENTS); }}};
  }
};

std::vector<CpuKernel> cpu_kernels(Type type) {
  return type == Type::f64 ? Solver<double>::all() : Solver<float>::all();
}

}  // namespace

Kernel solver_kernel(const Device& device, std::string_view name, Type type) {
  return RealKernels{&embedded::solve_kernels_cu, &embedded::solve_kernels_gpu_cl,
                     &embedded::solve_kernels_cpu_cl, cpu_kernels}(device, name, type);
}

}  // namespace troika::kernels
