#include <fmt/format.h>

#include <array>

#include "embedded/reduce/pairwise.cu.hpp"
#include "embedded/reduce/tiles.cu.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/reduce/gpu.hpp"

namespace troika::kernels {

void reduce_cuda(const Queue& queue, const ReduceProblem& problem) {
  // In the order of job.h's values.
  constexpr std::array folds{"sum", "dot", "select", "variance", "norm", "real_sum"};
  constexpr std::array encodings{"integer", "half", "real", "complex"};
  const Type type = problem.input.type();
  fmt::memory_buffer name;
  fmt::format_to(fmt::appender{name}, "reduce_{}_{}{}", folds[gpu_fold(problem)],
                 encodings[gpu_encoding(type)], 8 * size_of(type));
  reduce_in_tiles(queue, cuda_kernel(queue.device(), embedded::reduce_tiles_cu, {name.data(), name.size()}),
                  problem);
}

void add_pairwise_cuda(const Queue& queue, const PairwisePass& pass) {
  const char* name = pass.input.type() == Type::f32 ? "reduce_pairwise_f32" : "reduce_pairwise_f64";
  add_pairwise_in_tiles(queue, cuda_kernel(queue.device(), embedded::reduce_pairwise_cu, name), pass);
}

}  // namespace troika::kernels
