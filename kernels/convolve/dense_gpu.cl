// The OpenCL entry point of dense.h.
//
// Defined by the host: F64, SMALL_FILTER and ORDERED.
__kernel __attribute__((reqd_work_group_size(dense_threads, 1, 1))) void convolve_dense(
    const struct TileJob job, const Real border_value, __global const Real* restrict taps,
    __global const uchar* restrict image, __global uchar* restrict output, __local long2* shared_memory) {
  convolve_dense_tile(&job, SMALL_FILTER || ORDERED ? long_batch : short_batch, ORDERED, border_value, taps,
                      image, output, (__local long*)shared_memory, get_group_id(0), get_local_id(0));
}
