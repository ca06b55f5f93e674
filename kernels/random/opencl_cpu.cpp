#include "embedded/random/runs_cpu.cl.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/random/problem.hpp"

namespace troika::kernels {

void random_opencl_cpu(const Queue& queue, const RandomProblem& problem) {
  const Kernel kernel = opencl_kernel(queue.device(), embedded::random_runs_cpu_cl, "random_runs",
                                      {{"REAL_BYTES", problem.real_bytes}});
  queue.launch(kernel, {.grid = {problem.tasks()}}, problem.job, problem.output);
}

}  // namespace troika::kernels
