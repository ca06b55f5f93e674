// take for OpenCL on a CPU. A group is one work-item, which runs a task of runs.h.
__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void take(const struct Walk walk,
                                                                  const struct TakeJob job,
                                                                  __global char* output,
                                                                  __global const char* input,
                                                                  __global const char* indices) {
  take_runs(&walk, job, BLOCK_INDEX, GRID_BLOCKS, output, input, indices);
}
