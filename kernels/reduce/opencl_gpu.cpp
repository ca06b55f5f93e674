#include "embedded/reduce/pairwise_gpu.cl.hpp"
#include "embedded/reduce/tiles_gpu.cl.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/reduce/gpu.hpp"
#include "kernels/reduce/job.h"

namespace troika::kernels {

void reduce_opencl_gpu(const Queue& queue, const ReduceProblem& problem) {
  const Type type = problem.input.type();
  const bool in_f32 = problem.arithmetic == Type::f32 || problem.arithmetic == Type::c32;
  const int real_bytes = in_f32 ? 4 : 8;
  const Kernel kernel = opencl_kernel(queue.device(), embedded::reduce_tiles_gpu_cl, "reduce_tiles",
                                      {{"FOLD", gpu_fold(problem)},
                                       {"ENCODING", gpu_encoding(type)},
                                       {"WORD_BYTES", static_cast<std::int64_t>(size_of(type))},
                                       {"REAL_BYTES", is_integer(problem.arithmetic) ? 0 : real_bytes}});
  reduce_in_tiles(queue, kernel, problem);
}

void add_pairwise_opencl_gpu(const Queue& queue, const PairwisePass& pass) {
  const auto bytes = static_cast<std::int64_t>(size_of(pass.input.type()));
  const Kernel kernel = opencl_kernel(
      queue.device(), embedded::reduce_pairwise_gpu_cl, "reduce_pairwise",
      {{"FOLD", FOLD_SUM}, {"ENCODING", ENCODING_REAL}, {"WORD_BYTES", bytes}, {"REAL_BYTES", bytes}});
  add_pairwise_in_tiles(queue, kernel, pass);
}

}  // namespace troika::kernels
