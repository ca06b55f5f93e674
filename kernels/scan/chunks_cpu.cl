// The scan, for OpenCL on a CPU. A work-group of one work-item runs one task of cpu_walk.h, in explicit
// vectors and with no barrier. OpenCL orders no memory between work-groups, so long lines take two passes.

__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void scan_chunks(const struct ScanCpuJob job,
                                                                         __global const char* input,
                                                                         __global char* output,
                                                                         __global Value* carries,
                                                                         __local Value* stack) {
  struct Task task = {&job, input, output, stack, {0}};
  run_task(&task, get_group_id(0), carries);
}
