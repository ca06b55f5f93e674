// Convolution for OpenCL on a CPU: the walk of cpu_walk.h over the patches of patches_cpu.cl, with one
// work-item to a group.

// PoCL compiles three copies of a kernel's body, but one of a function that it calls.
static __attribute__((noinline)) void filter_bands(long first, long stride, __global const uchar* image,
                                                   __global uchar* output, __global const Sum* taps,
                                                   const Bands p, Sum border_value, __local Sum* work) {
  for (long band = first; band < p.bands; band += stride) {
    filter_band(&p, band, SEPARABLE, image, output, taps, border_value, patch_width, work);
  }
  if (p.stream) finish_streaming();
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void convolve_bands(
    __global const uchar* image, __global uchar* output, __global const Sum* taps, const Bands p,
    const Sum border_value, __local Sum* work) {
  filter_bands(get_group_id(0), get_num_groups(0), image, output, taps, p, border_value, work);
}
