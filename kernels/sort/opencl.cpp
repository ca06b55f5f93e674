#include "embedded/sort/kernels_cpu.cl.hpp"
#include "embedded/sort/kernels_gpu.cl.hpp"
#include "embedded/sort/merge.cl.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/sort/launches.hpp"

namespace troika::kernels {
namespace {

void merge(const Queue& queue, const SortProblem& problem, int threads, int items) {
  const Kernel kernel =
      opencl_kernel(queue.device(), embedded::sort_merge_cl, "sort_merge",
                    {{"KEY_BYTES", problem.key_bytes()}, {"MERGE_THREADS", threads}, {"MERGE_ITEMS", items}});
  sort_by_merging(queue, problem, kernel, threads, items);
}

}  // namespace

void sort_opencl_gpu(const Queue& queue, const SortProblem& problem) {
  if (problem.length <= sort_digits * sort_merge_items) {
    return merge(queue, problem, sort_digits, sort_merge_items);
  }
  const bool is_nvidia = queue.device().info().compute_capability >= 70;
  const int word = word_bytes(problem);
  const auto kernel = [&](std::string_view name) {
    return opencl_kernel(
        queue.device(), embedded::sort_kernels_gpu_cl, name,
        {{"KEY_BYTES", problem.key_bytes()}, {"WORD_BYTES", word}, {"SORT_NVIDIA", is_nvidia}});
  };
  sort_in_passes(queue, problem,
                 {.count = kernel("sort_count"),
                  .pass = kernel("sort_pass"),
                  .tile_keys = SORT_ITEMS(problem.key_bytes(), word, is_nvidia) * sort_digits,
                  .may_look_back = is_nvidia});
}

void sort_opencl_cpu(const Queue& queue, const SortProblem& problem) {
  if (problem.length <= sort_cpu_merge_items) return merge(queue, problem, 1, sort_cpu_merge_items);
  const auto kernel = [&](std::string_view name) {
    return opencl_kernel(queue.device(), embedded::sort_kernels_cpu_cl, name,
                         {{"KEY_BYTES", problem.key_bytes()}});
  };
  // Less than this is not worth another core.
  constexpr std::int64_t least_chunk = 16384;
  sort_in_passes(
      queue, problem,
      {.count = kernel("sort_count"), .pass = kernel("sort_pass"), .threads = 1, .tile_keys = least_chunk});
}

}  // namespace troika::kernels
