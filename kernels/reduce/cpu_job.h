// The argument of both kernels for CPUs, and what their walk (cpu_walk.h) asks of their vector code.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/cpu_portable.h"
#include "kernels/reduce/layout.h"

namespace troika::kernels::folding {
#endif

enum {
  group_lanes = 16,
  group_rows = 16,  // At most.
  group_values = group_rows * group_lanes,

  staged_rows = 64,  // Gathered or widened at a time.
  staging_bytes = staged_rows * group_lanes * 16,
  staging_areas = 4,  // Each operand has one to gather into and one to widen into.
  cache_line_bytes = 64
};

// What a lane's state holds, a plane for each part.
enum Fold {
  fold_sum,
  fold_dot,
  fold_complex_sum,  // The real and the imaginary part.
  fold_complex_dot,
  fold_extreme,   // The greatest value. Values are reversed for a minimum.
  fold_index,     // An i64 that sorts as the greatest value does, and its index.
  fold_variance,  // The count, one of the values, the mean less that value, and the squared deviations.
  fold_norm       // A power of two, and the sum of the squares of the values divided by it.
};

// How a batch of lines is cut into groups.
enum Walk {
  walk_streams,  // The lines lie side by side in the lanes, or there is one. Rows are far apart along them.
  walk_lines     // A group for each line, with its rows one after another.
};

struct FoldJob {
  // Places in the operands are in bytes here.
  struct ReduceLayout layout;
  struct ReducePlace lane, group;  // Steps within a tile. Their `result` is the step of the index.
  struct ReducePlace ahead;        // From a group to the one that is prefetched.

  // Each run of lines along across[0] is cut into batches of up to `batch`. Their starts are `batch_step`
  // lines apart, and their lines `line_step`. A task takes a piece of each line in its batches.
  int64_t batch, batch_step, line_step, batches_per_run, batches, task_batches;
  int64_t piece_length, pieces;
  int64_t tasks;
  int64_t slices;  // Tasks that share their results. If several do, a second launch merges their states.

  int64_t divisor;        // Of a mean or a variance; otherwise 1.
  int64_t index_divisor;  // Indices are counted in steps of this.
  int64_t reversal;       // The bits whose inversion makes the wanted extreme the greatest value.
  int64_t work_bytes;     // For one task: the staging areas, and then the stack.

  int32_t walk, fold;
  int32_t tile_rows, abreast;  // For walk_streams: rows in a tile, and steps along the lines in each row.
  int32_t input_type, lane_type, output_type;  // Each a troika::Type. Lanes are f32, f64 or i64.
  int32_t input_bytes;
  int32_t widened_bytes;  // Of a value, or 0 if the input is folded as it is.
  int32_t conjugate, unsigned_zero;
  int32_t state_bytes, planes, plane_bytes, levels;
  int32_t merges_slices;  // Whether this is the second launch.
};

// Groups in memory. A row's lanes are adjacent, except before gathering.
struct Source {
  ARRAY_MEMORY const char* first;
  int64_t row, group;
  // Each group prefetches `fetches` runs of `fetch_bytes`, `fetch_step` apart, from `ahead` past its start.
  int64_t ahead, fetch_step;
  int fetches, fetch_bytes;
  int sharing;  // Groups whose numbers differ only in these bits share cache lines, so only the first
                // fetches.
};

// The greatest key so far. Most tiles hold only lesser values, which is quicker to see than where their
// extremes lie. Such a tile gets the least key in every lane, and need not be merged.
struct Leader {
  int64_t key;
  bool challenged;  // Set by any other tile.
};

struct Tile {
  struct Source a, b;
  int64_t index, row_index;  // Of the first value, and its step from row to row.
  struct Leader* leader;     // Null unless the task seeks a single index.
  int groups, rows;
  int lanes;  // Of each group. The others repeat the last of these, and must not count.
};

PORTABLE_FUNCTION bool has_two_operands(const struct FoldJob* job) {
  return job->fold == fold_dot || job->fold == fold_complex_dot;
}

// The start of a group. The hardware's prefetchers alone keep too few lines in flight to fill a core's share
// of the memory, so this also asks for a later one.
PORTABLE_FUNCTION ARRAY_MEMORY const char* start_group(const struct Source* source, int group) {
  ARRAY_MEMORY const char* const start = source->first + group * source->group;
  if ((group & source->sharing) != 0) return start;
  for (int offset = 0; offset < source->fetch_bytes; offset += cache_line_bytes) {
    ARRAY_MEMORY const char* later = start + source->ahead + offset;
    for (int i = 0; i < source->fetches; ++i, later += source->fetch_step) {
      fetch_ahead((ARRAY_MEMORY const float*)later);
    }
  }
  return start;
}

// Converts groups to the lanes' type, into rows without gaps.
void widen_groups(const struct FoldJob* job, const struct Source* source, int groups, int rows,
                  ARRAY_MEMORY char* widened);

// Folds the rows of each group into group_lanes states.
void fold_groups(const struct FoldJob* job, const struct Tile* tile, ARRAY_MEMORY char* states);

// Merges others[i] into states[i], for i below `count`. It may read a vector past the end of either.
void merge_states(const struct FoldJob* job, ARRAY_MEMORY char* states, ARRAY_MEMORY const char* others,
                  int count);

// Merges states 2i and 2i + 1 into state i, for i below `count`, and may spoil the later ones.
void merge_neighbours(const struct FoldJob* job, ARRAY_MEMORY char* states, int count);

// Turns states into results, which go `step` elements apart from element `first` of `output`.
void write_results(const struct FoldJob* job, ARRAY_MEMORY char* states, int count, ARRAY_MEMORY char* output,
                   int64_t first, int64_t step);

#ifndef __OPENCL_VERSION__
}  // namespace troika::kernels::folding
#endif
