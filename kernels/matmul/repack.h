// The argument of the kernels in repack.cu.
#pragma once

#include <stdint.h>

/// A block moves a square with this side.
constexpr int repack_side = 64;
constexpr int repack_threads = 256;

/// One operand's way from its own lines to lines that are `pitch` apart, in matrices with no gaps between.
struct Repacking {
  int64_t offset;
  int64_t stride;
  int64_t batch_stride;
  int64_t lines;  ///< Of the source, as is `length`.
  int64_t length;
  int64_t pitch;
  uint32_t squares_down;
  uint32_t squares_across;
  uint32_t blocks;      ///< 0 for an operand that stays where it is.
  uint32_t transposes;  ///< Only f32 can.
};
