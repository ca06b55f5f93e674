#include "kernels/reduce/chunks.hpp"

#include "kernels/common/arithmetic.hpp"

namespace troika::kernels {

void reduce_in_chunks(const Queue& queue, const ReduceProblem& problem, const Kernel& kernel) {
  const Array& input = problem.input;
  const std::int64_t chunks = divide_up(input.size(), chunk_elements);
  const Array output = chunks == 1 ? problem.output : queue.scratch(Type::f32, {chunks});
  queue.launch(kernel, {.grid = {chunks}}, input.buffer(), input.offset(), input.size(), output.buffer(),
               output.offset());
  if (chunks > 1) reduce_in_chunks(queue, {output, problem.output, problem.op}, kernel);
}

}  // namespace troika::kernels
