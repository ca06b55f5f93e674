// The arguments of the kernels that add pairwise, alike for the host, CUDA and OpenCL.
//
// A line's sum is a binary tree over the positions of its terms: neighbours are added, then neighbouring
// pairs, and so on. Missing terms count as -0, which changes no value that it is added to. So a kernel may
// cut lines into aligned pieces of any power of two, and a later launch adds the pieces' sums as if they were
// terms.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/reduce/layout.h"
#endif

// What is done to a value x of the input to make it a term, in this order. y is from the other operand.
enum PairwiseTerm { term_as_is = 0, term_minus_y = 1, term_times_y = 2, term_squared = 4, term_absolute = 8 };

// What becomes of a line's sum. All but the first two also take what an earlier pass left in the output.
enum PairwiseEnding {
  ending_quotient,  // sum / divisor.
  ending_scale,     // The power of two that brings the sum near 1.
  ending_plus,      // earlier + sum / divisor.
  ending_variance,  // (sum - earlier^2 / count) / divisor.
  ending_norm       // sqrt(sum) / earlier.
};

struct PairwiseJob {
  struct ReduceLayout layout;  // Its lines are not joined, and may run either way.
  int64_t count;               // Of a line's terms in the first launch.
  int64_t divisor;
  int64_t piece_length;  // A power of two.
  int64_t pieces;        // Of each line. If there are several, the output takes their sums, at these steps.
  int64_t line_step, piece_step;
  int32_t term, ending;
};

enum { pairwise_most_batches = 4 };

// On a GPU, a block takes a piece of each of a group of lines. 2^lane_bits threads share a line's piece.
struct PairwiseTileJob {
  struct PairwiseJob sums;
  uint32_t groups;
  int32_t lane_bits;
  int32_t batches;     // That each thread loads. A power of two.
  int32_t by_columns;  // Whether neighbouring threads take neighbouring lines, not parts of one.
  int32_t aligned;     // Whether a quad is one vector in memory.
};

enum {
  pairwise_block = 16,  // The terms that a CPU adds in registers. No vector has more lanes.
  pairwise_strip_piece = pairwise_block * pairwise_block,
  pairwise_line_piece = pairwise_strip_piece * pairwise_strip_piece,
  pairwise_widest_strip = 1024,
  pairwise_staging = pairwise_block * pairwise_block,  // The values that are gathered from each operand.
  // All the values that a task keeps. A strip needs more than a line.
  pairwise_work = 2 * pairwise_staging + (pairwise_block + 1) * (pairwise_widest_strip + pairwise_block)
};

// On a CPU, a unit of work is a piece of each of a strip of neighbouring lines, or of a single line.
struct PairwiseWalkJob {
  struct PairwiseJob sums;
  int64_t width;                   // Of a strip, or 1 if lines are taken singly.
  int64_t strips_per_run, strips;  // A run is the lines along across[0].
  int64_t task_units;
  int64_t ahead;  // From a value to the one that is prefetched.
};
