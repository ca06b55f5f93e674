// How both versions for CPUs reduce. A task owns a batch of lines, or a piece of them, and reads it a tile at
// a time. A tile is a run of groups, each of up to 16 rows by 16 lanes. The rows of a group are folded in
// registers into a state for each lane, so the inner loop is vertical whatever the axis: lanes lie along a
// line if that is where memory is adjacent, and across lines otherwise. Lanes that are not adjacent are first
// gathered, and narrow types widened, a few groups at a time in the first-level cache.
//
// A core reads up to half as fast again from several distant streams as from one, because the hardware
// prefetches each on its own. So a group's rows come from evenly spread places in the piece or, where lines
// are too short for that, a batch's lines from evenly spread places in the array.
//
// The states of each tile go on a stack that carries like a binary counter, so tiles are merged in a balanced
// tree. Last, the lanes that share a result are merged in a tree too. The order of operations depends on the
// layout alone, not on threads, vector width or alignment, and its depth grows with the log of the count.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/reduce/cpu_job.h"

namespace troika::kernels::folding {
#endif

// Keeps a function that has several callers to one copy.
#define OUT_OF_LINE static __attribute__((noinline))

typedef unsigned short __attribute__((may_alias)) Bits16;
typedef uint32_t __attribute__((may_alias)) Bits32;
typedef uint64_t __attribute__((may_alias, aligned(4))) Bits64;

enum { max_levels = 64 };

struct Level {
  ARRAY_MEMORY char* states;
  int count;
};

struct Task {
  const struct FoldJob* job;
  ARRAY_MEMORY const char* input;
  ARRAY_MEMORY const char* other;
  ARRAY_MEMORY char* staging;
  struct ReducePlace row;  // The step between the rows of the present tile.
  struct Leader leader;
  int64_t pushes;
  int top;  // The first free level, where the next tile's states are written.
  struct Level stack[max_levels];
};

PORTABLE_FUNCTION int64_t at_most(int64_t value, int64_t limit) { return value < limit ? value : limit; }

PORTABLE_FUNCTION struct ReducePlace advanced(struct ReducePlace place, struct ReducePlace step,
                                              int64_t count) {
  place.input += count * step.input;
  place.other += count * step.other;
  place.result += count * step.result;
  return place;
}

// Merges the two highest levels, of which either may hold fewer states.
OUT_OF_LINE void carry(struct Task* task) {
  struct Level* const pair = task->stack + --task->top - 1;
  if (pair[1].count > pair[0].count) {
    const struct Level longer = pair[1];
    pair[1] = pair[0];
    pair[0] = longer;
  }
  merge_states(task->job, pair[0].states, pair[1].states, pair[1].count);
}

// Bytes are left out, since their extremes nearly always tie.
PORTABLE_FUNCTION bool keeps_leader(const struct FoldJob* job) {
  return job->fold == fold_index && (job->batch == 1 || job->layout.joined) && job->input_bytes > 1 &&
         !job->merges_slices;
}

PORTABLE_FUNCTION void push(struct Task* task, int count) {
  if (keeps_leader(task->job) && !task->leader.challenged) return;
  task->leader.challenged = false;
  task->stack[task->top++].count = count;
  for (int64_t bits = ++task->pushes; bits % 2 == 0; bits /= 2) carry(task);
}

PORTABLE_FUNCTION struct Source in_array(ARRAY_MEMORY const char* first, int64_t lane, int64_t row,
                                         int64_t group, int64_t ahead, int rows) {
  struct Source source = {first, row, group, ahead, row, rows, 0, 0};
  if (lane <= 0 || lane > cache_line_bytes) return source;
  source.fetch_bytes = (int)lane * group_lanes;
  if (group == source.fetch_bytes && lane <= 2) source.sharing = lane == 1 ? 3 : 1;
  if (row >= 0 && row <= source.fetch_bytes) {  // The rows adjoin or interleave, so a group is one run.
    source.fetches = ((rows - 1) * (int)row + source.fetch_bytes + cache_line_bytes - 1) / cache_line_bytes;
    source.fetch_step = cache_line_bytes;
    source.fetch_bytes = cache_line_bytes;
  }
  return source;
}

PORTABLE_FUNCTION struct Source in_staging(ARRAY_MEMORY const char* first, int value_bytes, int rows) {
  const struct Source source = {
      first, group_lanes * value_bytes, rows * group_lanes * value_bytes, 0, 0, 0, 0, 0};
  return source;
}

#define GATHER_LANES(Bits, words)                                                        \
  for (int row = 0; row < rows; ++row, from += source->row) {                            \
    for (int i = 0; i < group_lanes; ++i) {                                              \
      for (int word = 0; word < (words); ++word, to += sizeof(Bits)) {                   \
        *(ARRAY_MEMORY Bits*)to = ((ARRAY_MEMORY const Bits*)(from + offsets[i]))[word]; \
      }                                                                                  \
    }                                                                                    \
  }

// Copies groups whose lanes lie `lane` bytes apart into rows without gaps.
OUT_OF_LINE void gather_groups(const struct Source* source, const struct Tile* tile, int64_t lane, int bytes,
                               ARRAY_MEMORY char* to) {
  int64_t offsets[group_lanes];
  for (int i = 0; i < group_lanes; ++i) offsets[i] = at_most(i, tile->lanes - 1) * lane;
  const int rows = tile->rows;
  for (int group = 0; group < tile->groups; ++group) {
    ARRAY_MEMORY const char* from = start_group(source, group);
    switch (bytes) {
      case 1: GATHER_LANES(char, 1) break;
      case 2: GATHER_LANES(Bits16, 1) break;
      case 4: GATHER_LANES(Bits32, 1) break;
      case 8: GATHER_LANES(Bits64, 1) break;
      default: GATHER_LANES(Bits64, 2)
    }
  }
}

// Makes `source` one of adjacent lanes of the lanes' type, by way of two staging areas where it must.
OUT_OF_LINE void stage(const struct FoldJob* job, const struct Tile* tile, int64_t lane,
                       struct Source* source, ARRAY_MEMORY char* staging) {
  if (lane != job->input_bytes || tile->lanes < group_lanes) {
    gather_groups(source, tile, lane, job->input_bytes, staging);
    *source = in_staging(staging, job->input_bytes, tile->rows);
  }
  if (job->widened_bytes != 0) {
    widen_groups(job, source, tile->groups, tile->rows, staging + staging_bytes);
    *source = in_staging(staging + staging_bytes, job->widened_bytes, tile->rows);
  }
}

// Folds groups into the free level's states, from those of group `first` on.
OUT_OF_LINE void fold_tile(struct Task* task, struct ReducePlace place, int first, int groups, int rows,
                           int lanes) {
  const struct FoldJob* const job = task->job;
  const bool is_dot = has_two_operands(job);
  const bool is_staged = job->widened_bytes != 0 || lanes < group_lanes ||
                         job->lane.input != job->input_bytes ||
                         (is_dot && job->lane.other != job->input_bytes);
  const int at_once = is_staged ? staged_rows / rows : groups;
  for (int group = first; group < first + groups; group += at_once) {
    const struct ReducePlace at = advanced(place, job->group, group);
    struct Tile tile;
    tile.leader = keeps_leader(job) ? &task->leader : 0;
    tile.index = at.result;
    tile.row_index = task->row.result;
    tile.groups = (int)at_most(first + groups - group, at_once);
    tile.rows = rows;
    tile.lanes = lanes;
    tile.a = in_array(task->input + at.input, job->lane.input, task->row.input, job->group.input,
                      job->ahead.input, rows);
    tile.b = in_array(task->other + at.other, job->lane.other, task->row.other, job->group.other,
                      job->ahead.other, rows);
    if (is_staged) stage(job, &tile, job->lane.input, &tile.a, task->staging);
    if (is_staged && is_dot) stage(job, &tile, job->lane.other, &tile.b, task->staging + 2 * staging_bytes);

    fold_groups(job, &tile, task->stack[task->top].states + group * group_lanes * job->state_bytes);
  }
}

PORTABLE_FUNCTION struct ReducePlace times(int64_t count, struct ReducePlace step) {
  const struct ReducePlace origin = {0, 0, 0};
  return advanced(origin, step, count);
}

// Cuts `length` steps along the lines into a stream for each row, and pushes them a tile at a time. Then does
// the same with the few steps that are left.
PORTABLE_FUNCTION void fold_streams(struct Task* task, struct ReducePlace place, int lines, int64_t length) {
  const struct FoldJob* const job = task->job;
  const struct ReducePlace step = job->layout.along.step;
  while (length > 0) {
    // An odd number of grains apart, the rows fall in different sets of the caches.
    const int64_t grain = at_most(length, (job->abreast + group_lanes - 1) / group_lanes);
    const int rows = (int)at_most(length / grain, job->tile_rows);
    const int64_t stream = ((length / (rows * grain) - 1) / 2 * 2 + 1) * grain;
    task->row = times(stream, step);
    for (int64_t done = 0; done < stream; done += job->abreast) {
      const struct ReducePlace start = advanced(place, step, done);
      const int width = (int)at_most(stream - done, job->abreast) * lines;
      fold_tile(task, start, 0, width / group_lanes, rows, group_lanes);
      if (width % group_lanes != 0) fold_tile(task, start, width / group_lanes, 1, rows, width % group_lanes);
      push(task, width);
    }
    place = advanced(place, task->row, rows);
    length -= rows * stream;
  }
}

// Pushes a group of each line at a time, the last with a single row that may be short.
PORTABLE_FUNCTION void fold_lines(struct Task* task, struct ReducePlace place, int lines, int64_t length) {
  const struct ReducePlace step = task->job->layout.along.step;
  task->row = times(group_lanes, step);
  while (length > 0) {
    const int lanes = (int)at_most(length, group_lanes);
    const int rows = (int)at_most(length / lanes, group_rows);
    fold_tile(task, place, 0, lines, rows, lanes);
    push(task, lines * group_lanes);
    place = advanced(place, task->row, rows);
    length -= rows * lanes;
  }
}

// Merges all that was pushed into the lowest level's first `results` states.
PORTABLE_FUNCTION void collapse(struct Task* task, int results) {
  const struct FoldJob* const job = task->job;
  while (task->top > 1) carry(task);
  ARRAY_MEMORY char* const states = task->stack[0].states;
  int count = task->stack[0].count;
  // A line's lanes are neighbours, unless lanes lie across the lines. Then they are `results` apart.
  const bool by_neighbours = job->walk == walk_lines && results > 1;
  while (count > results) {
    const int kept = (count / results + 1) / 2 * results;
    if (by_neighbours) {
      merge_neighbours(job, states, kept);
    } else {
      merge_states(job, states, states + kept * job->state_bytes, count - kept);
    }
    count = kept;
  }
}

// Copies `count` states between sets whose planes lie different distances apart.
OUT_OF_LINE void copy_states(const struct FoldJob* job, int count, ARRAY_MEMORY const char* from,
                             int64_t from_plane, ARRAY_MEMORY char* to, int64_t to_plane) {
  const int words = count * job->state_bytes / (int)sizeof(Bits32);
  for (int plane = 0; plane < job->planes; ++plane, from += from_plane, to += to_plane) {
    for (int i = 0; i < words; ++i) ((ARRAY_MEMORY Bits32*)to)[i] = ((ARRAY_MEMORY const Bits32*)from)[i];
  }
}

// Where a batch starts, relative to layout.first. Returns its number of lines.
OUT_OF_LINE int locate_batch(const struct FoldJob* job, int64_t batch, struct ReducePlace* place) {
  const int64_t run_lines = job->layout.across[0].extent;
  const int64_t first = batch % job->batches_per_run * job->batch_step;
  *place = place_of_line(&job->layout, batch / job->batches_per_run * run_lines + first);
  return (int)at_most((run_lines - first - 1) / job->line_step + 1, job->batch);
}

// `slices` holds each task's states between the two launches. `work` is job->work_bytes, for this task alone.
PORTABLE_FUNCTION void run_task(const struct FoldJob* job, int64_t number, ARRAY_MEMORY const char* input,
                                ARRAY_MEMORY const char* other, ARRAY_MEMORY char* slices,
                                ARRAY_MEMORY char* output, ARRAY_MEMORY char* work) {
  const struct ReduceLayout* const layout = &job->layout;
  struct Task task;
  task.job = job;
  task.input = input + layout->first.input;
  task.other = other + layout->first.other;
  task.staging = work;
  task.leader.key = -0x7FFFFFFFFFFFFFFFL - 1;
  task.leader.challenged = false;
  task.pushes = 0;
  task.top = 0;
  for (int level = 0; level < job->levels; ++level) {
    task.stack[level].states = work + staging_areas * staging_bytes + level * job->planes * job->plane_bytes;
  }

  const int64_t first_batch = job->merges_slices ? number : number / job->pieces * job->task_batches;
  struct ReducePlace place;
  int lines = locate_batch(job, first_batch, &place);
  const int results = layout->joined ? 1 : lines;
  const int64_t first_result = layout->first.result + (layout->joined ? 0 : place.result);
  const int64_t slice_plane = (layout->joined ? 1 : job->batch) * job->state_bytes;

  if (job->merges_slices) {
    for (int64_t slice = number * job->slices; slice < (number + 1) * job->slices; ++slice) {
      copy_states(job, results, slices + slice * job->planes * slice_plane, slice_plane,
                  task.stack[task.top].states, job->plane_bytes);
      push(&task, results);
    }
  } else {
    const int64_t start = number % job->pieces * job->piece_length;
    const int64_t length = at_most(layout->along.extent - start, job->piece_length);
    const int64_t end_batch = at_most(first_batch + job->task_batches, job->batches);
    if (!layout->joined) place.result = 0;  // From here on it is an index.
    for (int64_t batch = first_batch; batch < end_batch; ++batch) {
      if (batch > first_batch) lines = locate_batch(job, batch, &place);
      place = advanced(place, layout->along.step, start);
      if (job->walk == walk_streams) {
        fold_streams(&task, place, lines, length);
      } else {
        fold_lines(&task, place, lines, length);
      }
    }
  }

  collapse(&task, results);
  if (job->slices > 1 && !job->merges_slices) {
    copy_states(job, results, task.stack[0].states, job->plane_bytes,
                slices + number * job->planes * slice_plane, slice_plane);
  } else {
    write_results(job, task.stack[0].states, results, output, first_result,
                  job->line_step * layout->across[0].step.result);
  }
}

#ifndef __OPENCL_VERSION__
}  // namespace troika::kernels::folding
#endif
