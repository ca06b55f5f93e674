// The kernels for GPUs, once for CUDA and OpenCL. The file that follows or includes this one gives each API's
// words for the rest.
#ifndef __OPENCL_VERSION__
#pragma once
#include "model/probe/plain.h"
#endif

// ---- Arithmetic: each thread steps independent chains in registers, and sums their ends as whole numbers.

#define PROBE_CHAINS(Number, step, addend)                                                   \
  {                                                                                          \
    const Number a = (Number)job.one;                                                        \
    const Number b = (Number)(addend);                                                       \
    Number x[probe_chains];                                                                  \
    UNROLL for (int c = 0; c < probe_chains; ++c) x[c] = (Number)PROBE_START(in[THREAD], c); \
    _Pragma("unroll 1") for (uint32_t round = 0; round < job.rounds; ++round) {              \
      UNROLL for (int s = 0; s < probe_steps; ++s) {                                         \
        UNROLL for (int c = 0; c < probe_chains; ++c) x[c] = step(x[c], a, b);               \
      }                                                                                      \
    }                                                                                        \
    uint32_t sum = 0;                                                                        \
    UNROLL for (int c = 0; c < probe_chains; ++c) sum += (uint32_t)(x[c] + (Number)0.5F);    \
    out[GRID_THREAD] = sum;                                                                  \
  }
#define UNROLL _Pragma("unroll")
#define MULTIPLY_ADD(x, a, b) ((x) * (a) + (b))
#define ROOT(x, a, b) ((void)(a), (void)(b), FAST_RSQRT(x))

PROBE_KERNEL(probe_f32){PROBE_CHAINS(float, fma, job.one)} PROBE_KERNEL(probe_i32){
    PROBE_CHAINS(uint32_t, MULTIPLY_ADD, job.one + job.zero)} PROBE_KERNEL(probe_rsqrt){
    PROBE_CHAINS(float, ROOT, 0)}
#if HAS_F64
PROBE_KERNEL(probe_f64){PROBE_CHAINS(double, fma, job.one)}
#endif

// Runs of `stride` threads take each side in turn. The sides are whole loops, which no compiler turns into
// predicated instructions, and they do the same amount of work.
PROBE_KERNEL(probe_branch) {
  if (THREAD / job.stride % 2 == 0) {
    PROBE_CHAINS(float, fma, job.one)
  } else {
    PROBE_CHAINS(float, fma, 2 * job.one)
  }
}

// ---- Main memory: a block has a tile, and neighbouring threads take neighbouring 16 bytes of it.

enum { probe_tile_vectors = probe_tile_words / 4 };

INLINE uint32_t sum_of(uint4 words) { return words.x + words.y + words.z + words.w; }

PROBE_KERNEL(probe_write) {
  for (uint32_t i = THREAD; i < probe_tile_vectors; i += THREADS) {
    const uint32_t at = BLOCK * probe_tile_vectors + i;
    ((GLOBAL uint4*)out)[at] =
        UINT4(PROBE_WORD(4 * at), PROBE_WORD(4 * at + 1), PROBE_WORD(4 * at + 2), PROBE_WORD(4 * at + 3));
  }
}

PROBE_KERNEL(probe_read) {
  GLOBAL const uint4* tile = (GLOBAL const uint4*)in + BLOCK * probe_tile_vectors;
  uint32_t sum = 0;
  for (uint32_t i = THREAD; i < probe_tile_vectors; i += probe_streams * THREADS) {
    UNROLL for (uint32_t k = 0; k < probe_streams; ++k) sum += sum_of(tile[i + k * THREADS]);
  }
  out[GRID_THREAD] = sum;
}

PROBE_KERNEL(probe_copy) {
  for (uint32_t i = THREAD; i < probe_tile_vectors; i += probe_streams * THREADS) {
    const uint32_t at = BLOCK * probe_tile_vectors + i;
    uint4 held[probe_streams];
    UNROLL for (uint32_t k = 0; k < probe_streams; ++k) held[k] = ((GLOBAL const uint4*)in)[at + k * THREADS];
    UNROLL for (uint32_t k = 0; k < probe_streams; ++k)((GLOBAL uint4*)out)[at + k * THREADS] = held[k];
  }
}

// ---- Memory on the chip: 32 threads start `stride` apart, and every round each reads 8 places `gap` apart.

#define PROBE_READS(read, gap)                                                   \
  {                                                                              \
    int at = (int)(THREAD % probe_side * job.stride);                            \
    uint32_t sum = 0;                                                            \
    for (uint32_t round = 0; round < job.rounds; ++round, at += (int)job.zero) { \
      UNROLL for (int k = 0; k < probe_reads; ++k) sum += read(at + k * (gap));  \
    }                                                                            \
    out[GRID_THREAD] = sum;                                                      \
  }

#define READ_CACHED(at) in[at]
PROBE_KERNEL(probe_cached){PROBE_READS(READ_CACHED, probe_side)}
// With a stride of 32 or 33, a warp reads the columns of a tile whose rows are that long.
#define READ_SHARED(at) tile[at]
PROBE_KERNEL(probe_shared) {
  SHARED_ARRAY uint32_t tile[probe_table_words];
  for (uint32_t i = THREAD; i < probe_table_words; i += THREADS) tile[i] = in[i];
  SYNC_BLOCK();
  PROBE_READS(READ_SHARED, 1)
}

// Each thread adds to a word of its own. A block has at most 256 threads.
PROBE_KERNEL(probe_shared_atomics) {
  SHARED_ARRAY uint32_t counts[256];
  counts[THREAD] = 0;
  for (uint32_t round = 0; round < job.rounds; ++round) ATOMIC_ADD(&counts[THREAD], job.one);
  SYNC_BLOCK();
  out[GRID_THREAD] += counts[THREAD];
}
