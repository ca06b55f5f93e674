// Convolution for OpenCL on a CPU: the walk of cpu_walk.h over the patches of patches_cpu.cl, with one
// work-item to a group.

__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void convolve_bands(
    __global const uchar* image, __global uchar* output, __global const Sum* taps, const Bands p,
    const Sum border_value, __local Sum* work) {
  for (long band = get_group_id(0); band < p.bands; band += get_num_groups(0)) {
    filter_band(&p, band, SEPARABLE, image, output, taps, border_value, patch_width, work);
  }
  if (p.stream) finish_streaming();
}
