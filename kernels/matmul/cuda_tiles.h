// The tiles that the CUDA kernels are compiled for. The kernels and cuda.cpp expand the same lists.
//
// Each row ends in its costs, as TileCosts defines them, fitted to or estimated from timings on an H100.
#pragma once

// clang-format off

// Type; the tile's rows, columns and depth; a thread's rows and columns; blocks on a multiprocessor; costs.
#define TROIKA_FMA_TILES(X) \
  X(f32, 128, 128, 8, 8, 16, 2, 104, 1.15, 8000) \
  X(f32, 128, 64, 16, 8, 8, 3, 100, 1.2, 4000) \
  X(f32, 64, 64, 16, 8, 4, 4, 88, 1.6, 4000) \
  X(f32, 32, 32, 32, 4, 4, 10, 61, 2.1, 2700) \
  X(f32, 128, 16, 32, 4, 4, 4, 57, 1.5, 3300) \
  X(f32, 16, 128, 32, 4, 4, 4, 57, 1.5, 3300) \
  X(f64, 64, 64, 16, 8, 4, 2, 32, 1.4, 3000) \
  X(f16, 64, 64, 16, 8, 4, 4, 82, 1.6, 4000) \
  X(bf16, 64, 64, 16, 8, 4, 4, 82, 1.6, 4000)

// Type; MmaForm; the tile's rows, columns and depth; a warp's rows and columns; stages; blocks; costs.
#define TROIKA_MMA_TILES(X) \
  X(f16, mma_f16, 128, 128, 32, 64, 64, 4, 2, 900, 1.2, 7700) \
  X(f16, mma_f16, 64, 64, 32, 32, 32, 4, 4, 600, 1.3, 3600) \
  X(bf16, mma_bf16, 128, 128, 32, 64, 64, 4, 2, 900, 1.2, 7700) \
  X(bf16, mma_bf16, 64, 64, 32, 32, 32, 4, 4, 600, 1.3, 3600) \
  X(f32, mma_tf32, 128, 128, 16, 64, 64, 4, 2, 375, 1.4, 9000) \
  X(f32, mma_tf32, 64, 64, 16, 32, 32, 4, 4, 243, 1.4, 2900) \
  X(f64, mma_f64_m8, 64, 64, 16, 32, 32, 3, 3, 65, 1.15, 3600)

// The same, for those whose instruction only Hopper has.
#define TROIKA_HOPPER_MMA_TILES(X) \
  X(f64, mma_f64, 128, 128, 16, 64, 32, 4, 1, 123, 1, 7300) \
  X(f64, mma_f64, 64, 64, 16, 32, 32, 3, 3, 113, 1.1, 4400) \
  X(f64, mma_f64, 32, 32, 16, 16, 16, 4, 5, 75, 1.4, 2000)

// Type; Precision; the tile's rows and columns; stages; staging boxes a warp; the rate alone and in
// clusters of two, or 0 where those do not pay; the cycles to start.
#define TROIKA_WGMMA_TILES(X) \
  X(f16, full, 128, 256, 4, 2, 1810, 1840, 4800) \
  X(f16, full, 128, 192, 4, 3, 1740, 1770, 3000) \
  X(f16, full, 128, 128, 6, 2, 1500, 1560, 1300) \
  X(f16, full, 64, 128, 8, 2, 1190, 0, 900) \
  X(f16, full, 64, 64, 8, 1, 750, 0, 600) \
  X(bf16, full, 128, 256, 4, 2, 1810, 1840, 4800) \
  X(bf16, full, 128, 192, 4, 3, 1740, 1770, 3000) \
  X(bf16, full, 128, 128, 6, 2, 1500, 1560, 1300) \
  X(bf16, full, 64, 128, 8, 2, 1190, 0, 900) \
  X(bf16, full, 64, 64, 8, 1, 750, 0, 600) \
  X(f32, tf32, 128, 256, 4, 2, 900, 916, 5500) \
  X(f32, tf32, 128, 128, 6, 2, 772, 811, 1500) \
  X(f32, tf32, 64, 128, 8, 2, 578, 0, 800) \
  X(f32, split, 128, 256, 4, 2, 297, 298, 5500) \
  X(f32, split, 128, 128, 6, 2, 235, 255, 2000)

// clang-format on
