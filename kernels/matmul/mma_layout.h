// What the host and the mma.sync kernel agree on.
#ifndef __OPENCL_VERSION__
#pragma once
#endif

// The instruction. Each takes 32 bytes of k for 16x8 sums; Ampere needs two of 8x8 for f64.
enum MmaForm { mma_f16, mma_bf16, mma_tf32, mma_f64, mma_f64_m8 };

// A panel lies in shared memory as it does in global memory, in lines along k or across it. The lines that a
// warp reads at once must fall in different banks. Where it reads squares of 16-byte pieces, the pieces are
// swizzled, since copies into lines that are padded by less than a sector run at half the speed. Elsewhere,
// the lines are padded by a sector.
#define MMA_READS_SQUARES(element_bytes, k_is_adjacent) \
  ((element_bytes) == 2 ? true : (element_bytes) == 4 && (k_is_adjacent))
#define MMA_PITCH(element_bytes, k_is_adjacent, width, depth) \
  (((k_is_adjacent) ? (depth) : (width)) * (element_bytes) +  \
   (MMA_READS_SQUARES(element_bytes, k_is_adjacent) ? 0 : 32))
#define MMA_PANEL_BYTES(element_bytes, k_is_adjacent, width, depth) \
  (((k_is_adjacent) ? (width) : (depth)) * MMA_PITCH(element_bytes, k_is_adjacent, width, depth))
