// OpenCL's entries to gpu_rows.h and gpu_tiles.h.
//
// Defined by the host: F64; THREADS, the work-items in a group; and LENGTH, for rows.

#ifdef LENGTH

__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void fft_reproducible_rows(
    const struct FftRowsJob job, __global const Pair* input, __global Pair* output,
    __global const Pair* restrict twiddles, Real scale) {
  __local Pair slots[FFT_SLOT(16 * THREADS)];
  transform_rows(LENGTH, job, input, output, twiddles, scale, slots);
}

#else

__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void fft_reproducible_tiles(
    const struct FftTileJob job, __global const Pair* input, __global Pair* output,
    __global const Pair* restrict response, __global const Pair* restrict chirp,
    __global const Pair* restrict twiddles, Real scale, __local Pair* slots) {
  transform_tile(&job, input, output, response, chirp, twiddles, scale, slots);
}

#endif
