// OpenCL's entry to mixed_radix.h, in either form.
//
// Defined by the host: F64; THREADS, the work-items in a group.

__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void fft_mixed_radix(
#ifndef FFT_LAYOUT
    __constant struct FftLayout* layout,
#endif
    const struct FftPlaces places, __global const Pair* input, __global Pair* output,
    __global const Pair* restrict response, __global const Pair* restrict chirp,
    __global const Pair* restrict tables, __global const Pair* restrict roots, __local Pair* slots) {
#ifdef FFT_LAYOUT
  const struct FftLayout layout[1] = {FFT_LAYOUT};
#endif
  const Memory memory = {places, input, output, response, chirp, tables, roots, slots};
  run_pass(layout, &memory);
}
