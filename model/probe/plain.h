// The kernels that use no vectors and no special memory, and so are the same on every device.
#ifndef __OPENCL_VERSION__
#pragma once
#include "model/probe/dialect.h"
#endif

// Counts its launches.
PROBE_KERNEL(probe_touch) { ++out[0]; }

// So little for a thread to do that the size of its block decides the speed.
PROBE_KERNEL(probe_copy_word) { out[GRID_THREAD] = in[GRID_THREAD]; }

// Sums every stride-th word.
PROBE_KERNEL(probe_gather) {
  uint32_t sum = 0;
  for (uint32_t i = THREAD; i < probe_tile_words; i += probe_streams * THREADS) {
    for (uint32_t k = 0; k < probe_streams; ++k)
      sum += in[(BLOCK * probe_tile_words + i + k * THREADS) * job.stride];
  }
  out[GRID_THREAD] = sum;
}

// Links `rounds` lines of `stride` words, a thread for each, into a cycle that no prefetcher can follow.
PROBE_KERNEL(probe_link) {
  out[GRID_THREAD * job.stride] = (PROBE_NEXT(GRID_THREAD) & (job.rounds - 1)) * job.stride;
}

// Each load needs the one before. It goes on from where the last launch stopped, since starting afresh would
// visit only lines that are still in a cache.
PROBE_KERNEL(probe_chase) {
  // With the thread's number in it, a compiler cannot give the loads to a GPU's scalar unit and its cache.
  uint32_t at = out[THREAD];
  for (uint32_t round = 0; round < job.rounds; ++round) at = in[at];
  out[THREAD] = at;
}

PROBE_KERNEL(probe_atomics) {
  for (uint32_t round = 0; round < job.rounds; ++round) ATOMIC_ADD(&out[GRID_THREAD * job.stride], job.one);
}
