// What the host and the mma.sync kernel agree on.
#ifndef __OPENCL_VERSION__
#pragma once
#endif

// The instruction. Each takes 32 bytes of k for 16x8 sums; Ampere needs two of 8x8 for f64.
enum MmaForm { mma_f16, mma_bf16, mma_tf32, mma_f64, mma_f64_m8 };

// A panel lies in shared memory as it does in global memory, in lines along k or across it. The padding puts
// the lines that a warp reads at once in different banks.
#define MMA_PITCH(element_bytes, k_is_adjacent, width, depth)                     \
  ((k_is_adjacent) ? (depth) * (element_bytes) + ((element_bytes) == 8 ? 32 : 16) \
                   : (width) * (element_bytes) + ((element_bytes) == 2 ? 16 : 32))
#define MMA_PANEL_BYTES(element_bytes, k_is_adjacent, width, depth) \
  (((k_is_adjacent) ? (width) : (depth)) * MMA_PITCH(element_bytes, k_is_adjacent, width, depth))
