#include "embedded/reduce/tree.cu.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/reduce/gpu.hpp"

namespace troika::kernels {

void reduce_cuda(const Queue& queue, const ReduceProblem& problem) {
  launch_tree(queue, cuda_kernel(queue.device(), embedded::reduce_tree_cu, gpu_kernel_name(problem.op)),
              problem);
}

}  // namespace troika::kernels
