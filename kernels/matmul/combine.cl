// A work-item is a worker of combine.h, or several where the grid was capped. The host defines REAL_BITS.
__kernel void combine(struct CombineJob job, Real alpha_real, Real alpha_imag, Real beta_real, Real beta_imag,
                      __global const Real* reals, __global const Real* imags, __global Real* c) {
  const long step = get_global_size(0) * job.share;
  for (long first = get_global_id(0) * job.share; first < job.elements; first += step) {
    combine_share(job, first, alpha_real, alpha_imag, beta_real, beta_imag, reals, imags, c);
  }
}
