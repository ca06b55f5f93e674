#include <fmt/format.h>

#include "embedded/sort/kernels.cu.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/sort/launches.hpp"

namespace troika::kernels {

void sort_cuda(const Queue& queue, const SortProblem& problem) {
  constexpr int merge_threads = 2 * sort_digits;
  const int key_bytes = problem.key_bytes();
  const auto kernel = [&](std::string_view name) {
    return cuda_kernel(queue.device(), embedded::sort_kernels_cu,
                       fmt::format("sort_{}_{}", name, 8 * key_bytes));
  };
  if (problem.length <= merge_threads * sort_merge_items) {
    return sort_by_merging(queue, problem, kernel("merge"), merge_threads, sort_merge_items);
  }
  const int word = word_bytes(problem);
  sort_in_passes(queue, problem,
                 {.count = kernel("count"),
                  .pass = kernel(word == 0   ? "keys"
                                 : word == 4 ? "pairs"
                                             : "wide_pairs"),
                  .tile_keys = SORT_ITEMS(key_bytes, word, true) * sort_digits,
                  .may_look_back = true});
}

}  // namespace troika::kernels
