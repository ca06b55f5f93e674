// A work-item is a worker of spectral_steps.h, or several where the grid was capped.

// PoCL compiles three copies of a kernel's body, but one of a function that it calls.
static __attribute__((noinline)) void run_steps(const struct SpectralJob job, int step, int rows_each,
                                                long first, long stride, Sum border_value,
                                                __global const uchar* image, __global uchar* output,
                                                __global const Sum* taps, __global Sum* pixels,
                                                __global Sum* sums, __global uchar* marks,
                                                __global struct TileFindings* findings) {
  run_step(&job, step, rows_each, first, stride, border_value, image, output, taps, pixels, sums, marks,
           findings);
}

__kernel void convolve_spectral(const struct SpectralJob job, int step, int rows_each, Sum border_value,
                                __global const uchar* image, __global uchar* output, __global const Sum* taps,
                                __global Sum* pixels, __global Sum* sums, __global uchar* marks,
                                __global struct TileFindings* findings) {
  run_steps(job, step, rows_each, get_global_id(0), get_global_size(0), border_value, image, output, taps,
            pixels, sums, marks, findings);
}
