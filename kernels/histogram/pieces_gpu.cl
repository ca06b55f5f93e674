// Histograms for any vendor's GPU. pieces.h says who owns what and why that is fast.

#define KERNEL(NAME, counts_bytes)                                                                      \
  __kernel void NAME(const struct HistogramJob job, __global const char* restrict input,                \
                     __global const Part* restrict edges, __global uint* counts, __local uint* slots) { \
    count_block(&job, counts_bytes, input, edges, counts, slots);                                       \
  }

KERNEL(histogram_values, false)
KERNEL(histogram_bytes, true)
