// Histograms for OpenCL on a CPU. A group is one work-item, which runs a task of runs.h.
__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void histogram_runs(const struct HistogramJob job,
                                                                            __global const char* input,
                                                                            __global const Part* edges,
                                                                            __global uint* counts,
                                                                            __local uint* slots) {
  count_task(&job, BLOCK_INDEX, GRID_BLOCKS, input, edges, counts, slots);
}
