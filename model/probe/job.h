// What the host and the probes' kernels agree on. Every kernel takes (ProbeJob job, in, out), two buffers of
// 32-bit words, and leaves a result that the host can work out in closed form.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/portable.h"
#endif

// No compiler can know these, so none can fold a loop that uses them, or hoist a load out of one.
struct ProbeJob {
  uint32_t rounds;  // How often the kernel's loop runs.
  uint32_t stride;  // From one thread's word to the next one's, unless the kernel says otherwise.
  uint32_t zero;
  uint32_t one;
};

enum {
  // Arithmetic. Twelve chains cover the latency of two multiply-add units, and fit in AVX2's registers.
  probe_chains = 12,
  probe_steps = 16,  // Of each chain, in a round.

  // Main memory
  probe_tile_words = 16384,  // A block's share.
  probe_streams = 8,         // Loads that a GPU's thread has in flight, and places that a core reads at once.

  // Memory on the chip. `in` is a table, in which 32 threads each read 8 places a round.
  probe_side = 32,
  probe_reads = 8,
  probe_table_words = probe_side * (probe_side + 1),
  probe_cached_words = 1024,  // What a core reads in a round.
};

// Word `index` of the table, and of the large buffers.
#define PROBE_WORD(index) ((uint32_t)(index) * 2654435761U + 1U)
// Where a chain starts, for a word of the table: from 2 to 268.
#define PROBE_START(word, chain) (((word) >> 24) + (uint32_t)(chain) + 2U)
// The line after `line` in a chase. Modulo any power of two, it visits every line before it repeats one.
#define PROBE_NEXT(line) ((line) * 1664525U + 1013904223U)
