#include "embedded/reduce/fold_cpu.cl.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/reduce/chunks.hpp"

namespace troika::kernels {

void reduce_opencl_cpu(const Queue& queue, const ReduceProblem& problem) {
  static_assert(fold_columns == 16, "a row is a float16");
  const Kernel kernel = opencl_kernel(queue.device(), embedded::reduce_fold_cpu_cl, "reduce_chunk",
                                      {{"OP", static_cast<int>(problem.op)},
                                       {"ROWS", fold_rows},
                                       {"CHUNK", chunk_elements},
                                       {"AHEAD", prefetch_distance}});
  reduce_in_chunks(queue, problem, kernel);
}

}  // namespace troika::kernels
