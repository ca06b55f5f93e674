// The sort's kernels for CUDA. merge.h, count.h and pass.h say who owns what and why that is fast. OpenCL
// compiles them once a program; here they are the bodies of class templates.
#include "kernels/sort/block.h"
#include "kernels/sort/look_back.h"
#include "kernels/sort/order.h"
#include "kernels/sort/words.h"

namespace {

template <typename Key>
struct Merge {
  enum { merge_threads = 2 * sort_digits, merge_items = sort_merge_items };
#include "kernels/sort/merge.h"
};

template <typename Key, typename Word = uint32_t, bool has_values = false>
struct Pass {
#include "kernels/sort/count.h"
#include "kernels/sort/pass.h"
};

}  // namespace

#define KERNEL(THREADS, BLOCKS) extern "C" __global__ void __launch_bounds__(THREADS, BLOCKS)
#define JOB_AND_ARRAYS                                                                          \
  const __grid_constant__ SortJob job, const char *keys, const char *values, char *sorted_keys, \
      char *sorted_values

#define PASS_KERNEL(NAME, BLOCKS, ...)                                                             \
  KERNEL(sort_digits, BLOCKS) NAME(JOB_AND_ARRAYS, uint32_t* table) {                              \
    __shared__ Pass<__VA_ARGS__>::Tile tile;                                                       \
    Pass<__VA_ARGS__>::move_chunk(&job, &tile, {keys, values, sorted_keys, sorted_values}, table); \
  }

#define KERNELS_FOR(BITS, Key)                                                                \
  KERNEL(Merge<Key>::merge_threads, 2) sort_merge_##BITS(JOB_AND_ARRAYS) {                    \
    __shared__ Merge<Key>::Runs runs;                                                         \
    Merge<Key>::merge_rows(&job, &runs, {keys, values, sorted_keys, sorted_values});          \
  }                                                                                           \
  KERNEL(sort_digits, 4)                                                                      \
  sort_count_##BITS(const __grid_constant__ SortJob job, const char* keys, uint32_t* table) { \
    __shared__ uint32_t bins[Pass<Key>::passes * sort_digits];                                \
    Pass<Key>::count_chunk(&job, bins, keys, table);                                          \
  }                                                                                           \
  PASS_KERNEL(sort_keys_##BITS, 3, Key)                                                       \
  PASS_KERNEL(sort_pairs_##BITS, 3, Key, uint32_t, true)                                      \
  PASS_KERNEL(sort_wide_pairs_##BITS, 3, Key, uint64_t, true)

KERNELS_FOR(32, uint32_t)
KERNELS_FOR(64, uint64_t)
