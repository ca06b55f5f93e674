#include "embedded/reduce/tree_gpu.cl.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/reduce/gpu.hpp"

namespace troika::kernels {

void reduce_opencl_gpu(const Queue& queue, const ReduceProblem& problem) {
  launch_tree(queue, opencl_kernel(queue.device(), embedded::reduce_tree_gpu_cl, gpu_kernel_name(problem.op)),
              problem);
}

}  // namespace troika::kernels
