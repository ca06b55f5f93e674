// Random numbers for OpenCL on a CPU. A group is one work-item, which runs a task of runs.h.
__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void random_runs(const struct RandomJob job,
                                                                         __global uchar* output) {
  fill_runs(&job, get_group_id(0), output);
}
