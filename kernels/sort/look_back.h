// How a tile learns where its keys go from the tiles before it, within one launch. For each digit a tile
// publishes first its own count, and later the position after its last key. A tile adds up the counts of its
// predecessors, nearest first, until it meets a position. State and number share one word, so no fence is
// needed. Tiles are numbered by ticket, so a tile waits only for blocks that are already running.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/sort/dialect.h"
#include "kernels/sort/job.h"
#endif

// Only NVIDIA promises that a running block goes on while others wait for it.
INLINE bool looks_back(const struct SortJob* job) { return SORT_NVIDIA && job->looks_back; }

// Odd passes invert the upper bit of the state. The positions that one pass leaves therefore read as unset in
// the next, and the table is cleared only once a sort.
#define STATUS_POSITION (2U << sort_status_bits)
#define STATUS_COUNT (3U << sort_status_bits)

INLINE void publish(volatile GLOBAL uint32_t* status, int pass, uint32_t state, uint32_t number) {
  *status = (state | number) ^ ((uint32_t)pass << 31);
}

// The position of the first key for this status. Many tiles finish within one trip to memory, so a window of
// them is read at once. The first tile of a row publishes only a position, and nothing before it is used.
INLINE uint32_t look_back(volatile GLOBAL const uint32_t* status, int pass) {
  uint32_t sum = 0;
  while (true) {
    uint32_t window[sort_window];
    UNROLL for (int k = 0; k < sort_window; ++k) window[k] = *(status - (k + 1) * sort_digits);
    UNROLL for (int k = 0; k < sort_window; ++k) {
      const uint32_t word = window[k] ^ ((uint32_t)pass << 31);
      if (word < STATUS_POSITION) break;
      sum += word;
      if (word < STATUS_COUNT) return sum & ((1U << sort_status_bits) - 1);
      status -= sort_digits;
    }
  }
}
