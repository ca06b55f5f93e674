// Elementwise operations for OpenCL on a CPU. A group is one work-item, which runs a task of runs.h.
__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void elementwise(const struct ElementwiseJob job,
                                                                         __global char* output,
                                                                         __global const char* a,
                                                                         __global const char* b,
                                                                         __global const char* c) {
  map_runs(&job, BLOCK_INDEX, GRID_BLOCKS, output, a, b, c);
}
