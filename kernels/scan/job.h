// The kernels' arguments.
//
// Every kernel keeps one order of addition. With b the largest power of two that divides n, the sum of a
// line's first n values is the sum of its first n - b, plus the pairwise sum of the last b. So any aligned
// chunk of 2^k values can be worked on alone, given the sums at its two ends, and those sums are a scan of
// the chunks' pairwise totals, in the same order. Vectors, threads and tiles are all such chunks, and their
// sizes do not show in the result.
#ifndef TROIKA_KERNELS_SCAN_JOB_H
#define TROIKA_KERNELS_SCAN_JOB_H

#ifndef __OPENCL_VERSION__
#include "kernels/common/portable.h"
#endif

/// What a launch does with each chunk of a line.
enum ScanPass {
  scan_whole,    ///< Scans it, with no help from another launch.
  scan_totals,   ///< Writes its total to `carries`, which has shape (outer, chunks, inner).
  scan_carried,  ///< Scans it, between the running sums that `carries` now holds.
};

/// Dense arrays of shape (outer, length, inner), whose lines run along the middle axis.
struct ScanJob {
  int64_t input_offset, output_offset;
  int64_t outer, length, inner;
  int64_t chunks;     ///< Of a line.
  uint64_t sign_bit;  ///< Of a signed input that is widened. Otherwise 0.
  int32_t input_bytes, output_bytes;
  int32_t exclusive;
  int32_t pass;
};

/// A GPU's tile has 2^bits of each of these, from the outermost in.
struct ScanTileShape {
  int32_t slab_bits;      ///< Indices of the outer axis.
  int32_t strip_bits;     ///< Neighbouring strips of columns.
  int32_t position_bits;  ///< Along the lines.
  int32_t column_bits;    ///< Indices of the inner axis in a strip.
};

struct ScanTileJob {
  struct ScanJob scan;
  struct ScanTileShape shape;
  uint32_t tiles_across;  ///< The inner axis.
  int32_t has_packets;    ///< Whether every row of a tile starts at a whole packet, in both arrays.
  int32_t tiles_ahead;    ///< How far ahead a block that looks back fetches the input.
  int32_t unused;
};

enum {
  scan_thread_bits = 8,    ///< Of a block on NVIDIA's GPUs.
  scan_run_bytes = 128,    ///< Of the sums that one thread makes.
  scan_packet_bytes = 16,  ///< Of the sums that a thread moves at once.
  scan_ticket_words = 16,  ///< The look-back's ticket has this cache line to itself.
  scan_block_vectors = 8,  ///< What a CPU core holds in registers.
};

/// A CPU's piece of work is a chunk of one row, or of a strip of columns. Rows too short to fill vectors
/// count as the columns of one slab.
struct ScanCpuJob {
  struct ScanJob scan;
  int64_t position_step, column_step;
  int64_t chunk_length;  ///< A power of two.
  int64_t strip_width, strips;
  int64_t pieces, task_pieces;
  int32_t streams;  ///< Whether aligned stores should pass the caches by.
  int32_t unused;
};

#endif
