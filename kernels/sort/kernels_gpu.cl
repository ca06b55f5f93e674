// The sort's kernels for any vendor's GPU. merge.h, count.h and pass.h say who owns what and why that is
// fast.

#define KERNEL __kernel __attribute__((reqd_work_group_size(sort_digits, 1, 1))) void

KERNEL sort_count(const struct SortJob job, __global const char* keys, __global uint* table) {
  __local uint bins[passes * sort_digits];
  count_chunk(&job, bins, keys, table);
}

KERNEL sort_pass(const struct SortJob job, __global const char* keys, __global const char* values,
                 __global char* sorted_keys, __global char* sorted_values, __global uint* table) {
  __local struct Tile tile;
  const struct Arrays buffers = {keys, values, sorted_keys, sorted_values};
  move_chunk(&job, &tile, buffers, table);
}
