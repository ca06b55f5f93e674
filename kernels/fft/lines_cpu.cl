// The FFT for OpenCL on a CPU. A group is one work-item, which runs a block of cpu_passes.h.

__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void fft_lines(
    const struct Job job, __global const Real* input, __global Real* output, __global const Real* response,
    __global const Real* chirp, __global const Real* tables, __global const int* orders, Real scale,
    __local Vector* shared) {
  __local Line* const lines = (__local Line*)shared;
  const Work work = {&job, input, output, response, chirp, tables, orders, scale, lines, 0};
  run_block(&work, get_group_id(0));
}
