// Reproducible passes for OpenCL on a CPU. A group is one work-item, which runs a block of cpu_tiles.h.

__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void fft_reproducible_lines(
    const struct ReproducibleJob job, __global const Real* input, __global Real* output,
    __global const Real* response, __global const Real* chirp, __global const Real* twiddles,
    __global const int* order, Real scale, __local Vector* shared) {
  const Operands operands = {
      &job, input, output, response, chirp, twiddles, order, scale, (__local Line*)shared};
  transform_tiles(&operands, get_group_id(0));
}
