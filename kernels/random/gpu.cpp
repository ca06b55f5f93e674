// Launches pieces.h through CUDA or OpenCL.
#include <algorithm>

#include "embedded/random/pieces.cu.hpp"
#include "embedded/random/pieces_gpu.cl.hpp"
#include "kernels/common/arithmetic.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/random/problem.hpp"

namespace troika::kernels {
namespace {

constexpr int block_threads = 256;

void launch_pieces(const Queue& queue, const Kernel& kernel, const RandomProblem& problem) {
  const std::int64_t threads = std::min(block_threads, kernel.info().max_block_threads);
  const std::int64_t blocks = divide_up(problem.job.pieces, threads * drawing::pieces_of_thread);
  queue.launch(kernel, {.grid = {blocks}, .block = {threads}}, problem.job, problem.output);
}

}  // namespace

void random_cuda(const Queue& queue, const RandomProblem& problem) {
  const char* name = problem.real_bytes == 8 ? "random_pieces64" : "random_pieces32";
  launch_pieces(queue, cuda_kernel(queue.device(), embedded::random_pieces_cu, name), problem);
}

void random_opencl_gpu(const Queue& queue, const RandomProblem& problem) {
  const Kernel kernel = opencl_kernel(queue.device(), embedded::random_pieces_gpu_cl, "random_pieces",
                                      {{"REAL_BYTES", problem.real_bytes}});
  launch_pieces(queue, kernel, problem);
}

}  // namespace troika::kernels
