// Scans a GPU's tile in shared memory, for CUDA and OpenCL, in the order that job.h states.
//
// Each thread owns a run of 128 bytes down one column, which holds part of a line, or several short lines. It
// adds the run up pairwise in registers. The threads of a line, its lanes, continue that tree in shared
// memory. Each then walks down from the root to learn the sums at both ends of its run, and one more addition
// for each value gives the rest.
//
// The includer gives tile_memory.h and add.

/// The running sums at the two ends of a chunk.
struct Ends {
  Word before, after;
};

/// The ends of one half of a chunk whose first half has the total `left`.
INLINE struct Ends ends_of_half(struct Ends ends, Word left, bool is_second) {
  const Word middle = add(ends.before, left);
  if (is_second)
    ends.before = middle;
  else
    ends.after = middle;
  return ends;
}

/// The sum of no values. Only -0 changes nothing that is added to it, but an exclusive scan shows it.
INLINE Word origin_of(const struct ScanJob* job) {
  return is_integer || job->exclusive ? 0 : (Word)1 << (8 * sizeof(Word) - 1);
}

INLINE int lane_bits_of(struct ScanTileShape shape) {
  return shape.position_bits > run_bits ? shape.position_bits - run_bits : 0;
}

/// Where in shared memory a thread has value `index` of its run.
INLINE int place_in_run(struct ScanTileShape shape, int thread, int index) {
  const int column = thread & ((1 << shape.column_bits) - 1);
  return (thread - column) * (run_length + 1) + column + padded(index << shape.column_bits);
}

/// Reads a thread's run, and leaves in run[n - 1] the pairwise sum of the last b of the first n values, as
/// job.h has them.
INLINE void add_up_run(struct ScanTileShape shape, int thread, SHARED const Word* slots, Word* run) {
#pragma unroll
  for (int i = 0; i < run_length; ++i) run[i] = slots[place_in_run(shape, thread, i)];
#pragma unroll
  for (int level = 0; level < run_bits; ++level) {
    if (level >= shape.position_bits) continue;
#pragma unroll
    for (int i = 0; i < run_length; ++i) {
      if ((i + 1) % (2 << level) == 0) run[i] = add(run[i - (1 << level)], run[i]);
    }
  }
}

/// Leaves the same of the runs' totals in `tree`. Returns the total of the thread's line in this tile.
INLINE Word add_up(struct ScanTileShape shape, int thread, SHARED const Word* slots, SHARED Word* tree) {
  Word run[run_length];
  add_up_run(shape, thread, slots, run);
  Word total = run[run_length - 1];
  tree[thread] = total;
  SYNC_BLOCK();
  const int lane = thread >> shape.column_bits;
  const int lane_bits = lane_bits_of(shape);
  for (int level = 0; level < lane_bits; ++level) {
    if (((lane + 1) & ((2 << level) - 1)) == 0) {
      total = add(tree[thread - (1 << (level + shape.column_bits))], total);
      tree[thread] = total;
    }
    SYNC_BLOCK();
  }
  return tree[thread | (((1 << lane_bits) - 1) << shape.column_bits)];
}

/// Puts the running sums in the slots, given those at the tile's ends.
INLINE void hand_down(const struct ScanJob* job, struct ScanTileShape shape, int thread, struct Ends ends,
                      SHARED const Word* tree, SHARED Word* slots) {
  for (int level = lane_bits_of(shape) - 1; level >= 0; --level) {
    const int half_bit = 1 << (level + shape.column_bits);
    const int last_of_left = (thread & ~half_bit) | (half_bit - (1 << shape.column_bits));
    ends = ends_of_half(ends, tree[last_of_left], (thread & half_bit) != 0);
  }
  // Adding the run up again frees its registers in between, which makes room for more blocks.
  Word run[run_length];
  add_up_run(shape, thread, slots, run);
  const int in_line = (1 << shape.position_bits) - 1;
#pragma unroll
  for (int n = 1; n < run_length; ++n) {
    const int earlier = n & (n - 1);
    run[n - 1] = add(earlier == 0 || (earlier & in_line) == 0 ? ends.before : run[earlier - 1], run[n - 1]);
  }
  run[run_length - 1] = ends.after;
  if (job->exclusive) {
#pragma unroll
    for (int i = 0; i < run_length; ++i) {
      slots[place_in_run(shape, thread, i)] = i == 0 || (i & in_line) == 0 ? ends.before : run[i - 1];
    }
  } else {
#pragma unroll
    for (int i = 0; i < run_length; ++i) slots[place_in_run(shape, thread, i)] = run[i];
  }
}

/// Does job->scan.pass to one tile of any shape.
INLINE void scan_tile(const struct ScanTileJob* job, uint32_t block, int thread, GLOBAL const char* input,
                      GLOBAL char* output, GLOBAL Word* carries, SHARED Word* slots, SHARED Word* tree) {
  const struct ScanJob* scan = &job->scan;
  const struct Tile tile =
      tile_at(job, job->shape, scan->inner, block / job->tiles_across, block % job->tiles_across);
  load_tile(scan, &tile, thread, input, slots);
  const Word total = add_up(tile.shape, thread, slots, tree);

  // A tile that has carries has one line in each column.
  const int column = thread & ((1 << tile.shape.column_bits) - 1);
  const int64_t carry = (tile.slab * scan->chunks + tile.chunk) * scan->inner + tile.column + column;
  if (scan->pass == scan_totals) {
    if (thread == column && column <= tile.last_column) carries[carry] = total;
    return;
  }
  struct Ends ends = {origin_of(scan), add(origin_of(scan), total)};
  if (tile.chunk > 0 && column <= tile.last_column) {
    ends.before = add(ends.before, carries[carry - scan->inner]);
    ends.after = carries[carry];
  }
  hand_down(scan, tile.shape, thread, ends, tree, slots);
  store_tile(scan, &tile, thread, slots, output);
}
