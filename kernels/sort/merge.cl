// Short rows on any OpenCL device, as merge.h says. On a CPU a work-group is one work-item.

__kernel __attribute__((reqd_work_group_size(merge_threads, 1, 1))) void sort_merge(
    const struct SortJob job, __global const char* keys, __global const char* values,
    __global char* sorted_keys, __global char* sorted_values) {
  __local struct Runs runs;
  const struct Arrays buffers = {keys, values, sorted_keys, sorted_values};
  merge_rows(&job, &runs, buffers);
}
