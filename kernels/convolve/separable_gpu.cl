// The OpenCL entry point of separable.h.
__kernel void convolve_separable(const struct TileJob job, const Real border_value,
                                 __global const Real* restrict taps, __global const uchar* restrict image,
                                 __global uchar* restrict output, __local long2* shared_memory) {
  convolve_separable_tile(&job, border_value, taps, image, output, (__local long*)shared_memory,
                          get_group_id(0), get_local_id(0), get_local_size(0));
}
