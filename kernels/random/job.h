// What the host tells the kernels of every backend.
//
// The sequence is made of pieces. Piece n is the elements that come from Philox's block n, as they lie in
// memory: 16 bytes, or fewer for integers in a range. The output may begin and end within a piece.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/portable.h"
namespace troika::kernels::drawing {
#endif

enum { draw_bits, draw_integer_pairs, draw_single_integers, draw_uniform, draw_normal };

enum {
  block_bytes = 16,
  pieces_of_thread = 4,  // On a GPU.
  pieces_of_run = 256,   // On a CPU.
  runs_of_task = 16,
};

struct RandomJob {
  uint64_t seed;
  uint64_t first_piece;
  int64_t pieces;

  // Bytes from the start of the buffer. The first piece starts at `origin`, which may be negative.
  int64_t origin;
  int64_t begin;
  int64_t end;

  // Integers, or the bits of reals. An element is shift + scale * what was drawn.
  uint64_t shift;
  uint64_t scale;
  uint64_t ceiling;  // The greatest uniform value.

  int32_t draw;
  int32_t element_bytes;
  int32_t piece_bytes;
  int32_t is_aligned;  // Whether each piece starts at a multiple of its size.
};

#ifndef __OPENCL_VERSION__
}  // namespace troika::kernels::drawing
#endif
