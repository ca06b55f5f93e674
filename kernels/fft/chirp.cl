__kernel void fft_chirp(struct ChirpJob job, __global const Real* restrict roots, __global Real* chirp,
                        __global Real* weighted, __global Real* wrapped) {
  for (long share = get_group_id(0); share < job.shares; share += get_num_groups(0)) {
    chirp_share(job, share, get_local_id(0), get_local_size(0), roots, chirp, weighted, wrapped);
  }
}
