__kernel void fft_tangle(struct TangleJob job, __global const Real* input, __global Real* output,
                         __global const Real* restrict roots) {
  for (long share = get_group_id(0); share < job.shares; share += get_num_groups(0)) {
    tangle_share(job, share, get_local_id(0), get_local_size(0), input, output, roots);
  }
}
