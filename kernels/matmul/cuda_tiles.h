// The tiles that the CUDA kernels are compiled for. The kernels and cuda.cpp expand the same lists.
//
// Each row ends in its costs, as TileCosts defines them, measured on an H100.
#pragma once

/// Floats after each step in the ring of simt_sm80.cu. They spread a transposing copy over the banks.
constexpr int ring_padding = 4;

// clang-format off

// The tile's rows, columns and depth; a thread's rows and columns; stages; blocks on a multiprocessor; costs.
#define TROIKA_RING_TILES(X) \
  X(128, 128, 16, 8, 16, 3, 2, 106, 1.2, 6000) \
  X(128, 128, 32, 8, 16, 2, 2, 105, 1.2, 6000) \
  X(256, 128, 16, 8, 16, 3, 1, 100, 1, 9000) \
  X(128, 64, 16, 8, 8, 3, 3, 100, 1.3, 4000) \
  X(128, 64, 32, 8, 8, 2, 3, 99, 1.3, 4000) \
  X(64, 64, 16, 8, 8, 3, 6, 92, 2.5, 3000) \
  X(64, 64, 32, 8, 4, 3, 4, 86, 1.4, 3000)

// Type; the tile's rows, columns and depth; a thread's rows and columns; blocks on a multiprocessor; costs.
#define TROIKA_FMA_TILES(X) \
  X(f32, 128, 128, 8, 8, 16, 2, 103, 1.2, 6000) \
  X(f32, 128, 64, 16, 8, 8, 3, 94, 1.5, 4000) \
  X(f32, 64, 64, 16, 8, 4, 4, 84, 1.5, 3000) \
  X(f32, 32, 32, 32, 4, 4, 10, 50, 3.5, 3000) \
  X(f32, 128, 16, 32, 4, 4, 4, 45, 2, 3000) \
  X(f32, 16, 128, 32, 4, 4, 4, 45, 2, 3000) \
  X(f64, 64, 64, 16, 8, 4, 2, 42, 1.5, 3000) \
  X(f16, 64, 64, 16, 8, 4, 4, 75, 1.5, 3000) \
  X(bf16, 64, 64, 16, 8, 4, 4, 75, 1.5, 3000)

// Type; MmaForm; the tile's rows, columns and depth; a warp's rows and columns; stages; blocks; costs.
#define TROIKA_MMA_TILES(X) \
  X(f16, mma_f16, 128, 128, 32, 64, 64, 4, 2, 900, 1.4, 6000) \
  X(f16, mma_f16, 64, 64, 32, 32, 32, 4, 4, 550, 2.2, 3000) \
  X(bf16, mma_bf16, 128, 128, 32, 64, 64, 4, 2, 900, 1.4, 6000) \
  X(bf16, mma_bf16, 64, 64, 32, 32, 32, 4, 4, 550, 2.2, 3000) \
  X(f32, mma_tf32, 128, 128, 16, 64, 64, 4, 2, 350, 1.4, 6000) \
  X(f32, mma_tf32, 64, 64, 16, 32, 32, 4, 4, 280, 2, 3000) \
  X(f64, mma_f64_m8, 64, 64, 16, 32, 32, 3, 3, 60, 1.2, 3000)

// The same, for those whose instruction only Hopper has.
#define TROIKA_HOPPER_MMA_TILES(X) \
  X(f64, mma_f64, 128, 128, 16, 64, 32, 4, 1, 120, 1, 9000) \
  X(f64, mma_f64, 64, 64, 16, 32, 32, 3, 3, 100, 1.3, 3000)

// Type; Precision; the tile's rows and columns; stages; staging boxes a warp; the rate alone and in
// clusters of two, or 0 where those do not pay; the cycles to start.
#define TROIKA_WGMMA_TILES(X) \
  X(f16, full, 128, 256, 4, 2, 1900, 1910, 3000) \
  X(f16, full, 128, 192, 4, 3, 1850, 1870, 2500) \
  X(f16, full, 128, 128, 6, 2, 1600, 1800, 2000) \
  X(f16, full, 64, 128, 8, 2, 1250, 0, 1500) \
  X(f16, full, 64, 64, 8, 1, 850, 0, 1000) \
  X(bf16, full, 128, 256, 4, 2, 1900, 1910, 3000) \
  X(bf16, full, 128, 192, 4, 3, 1850, 1870, 2500) \
  X(bf16, full, 128, 128, 6, 2, 1600, 1800, 2000) \
  X(bf16, full, 64, 128, 8, 2, 1250, 0, 1500) \
  X(bf16, full, 64, 64, 8, 1, 850, 0, 1000) \
  X(f32, tf32, 128, 256, 4, 2, 950, 955, 5000) \
  X(f32, tf32, 128, 128, 6, 2, 800, 900, 3000) \
  X(f32, tf32, 64, 128, 8, 2, 600, 0, 2000) \
  X(f32, split, 128, 256, 4, 2, 315, 316, 5000) \
  X(f32, split, 128, 128, 6, 2, 250, 280, 3000)

// clang-format on
