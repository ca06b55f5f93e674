// What the host tells the counting kernels of every backend.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/walk/walk.h"
#endif

enum {
  byte_values = 256,
  byte_copy_bits = 2,  // On a CPU.
};

// A block counts in slots of its own in shared memory, and at its end adds them to the counts. A slot stands
// for a bin, or for a value where the input is a dense run of bytes. Each has 2^copy_bits copies, so that
// equal values need not wait for each other. Without slots, a block adds to the counts at once.
struct HistogramJob {
  struct Walk walk;
  int64_t edges;  // Where these two start in their buffers, in elements.
  int64_t counts;
  int32_t bins;
  int32_t slots;
  int32_t copy_bits;
  int32_t counts_bytes;
};
