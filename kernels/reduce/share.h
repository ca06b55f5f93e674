// One thread's share of a reduction on a GPU, alike for CUDA and OpenCL.
//
// A block of 256 threads takes a slice of each of a group of lines, and the threads that share a line are its
// lanes. A whole array has one line and 256 lanes; rows of 64 values have 4 lanes each; the columns of a
// matrix have a few lanes each, with neighbouring threads on neighbouring columns. So a warp always reads
// neighbouring addresses, and one kernel serves every axis and view.
//
// A thread loads a whole batch of up to 64 bytes before it uses any, which keeps enough in flight to saturate
// the memory. The batches of a line's lanes make a tile, and a slice is a few tiles. If a line has several
// slices, their states are merged likewise, by the last block or by a second run of the kernel. No chain of
// additions is longer than a slice has tiles, so the error grows with the logarithm of the count. Alignment
// changes how a value is loaded, but not who adds it and when.
#ifndef __OPENCL_VERSION__
#include "kernels/reduce/folds.h"
#endif

struct Share {
  int64_t line;
  struct ReducePlace place;  // Of the line.
  uint32_t group;
  uint32_t slice;
  int thread;
  int lane;
  // The threads whose states are merged differ in the bits of their number from `nearest` to `farthest`.
  int nearest;
  int farthest;
};

INLINE struct Share share_of(const struct ReduceJob* job, uint32_t block, int thread) {
  const bool slices_first = !job->by_columns;
  const uint32_t inner_blocks = slices_first ? job->slices : job->groups;
  const uint32_t outer = inner_blocks == 1 ? block : block / inner_blocks;
  const uint32_t inner = block - outer * inner_blocks;
  const int line_bits = reduce_thread_bits - job->lane_bits;
  const int lane_shift = job->by_columns ? line_bits : 0;
  const int line_in_group = job->by_columns ? thread & ((1 << line_bits) - 1) : thread >> job->lane_bits;

  struct Share share;
  share.group = slices_first ? outer : inner;
  share.line = ((int64_t)share.group << line_bits) + line_in_group;
  share.place = place_of_line(&job->layout, share.line);
  share.slice = slices_first ? inner : outer;
  share.thread = thread;
  share.lane = thread >> lane_shift & ((1 << job->lane_bits) - 1);
  share.nearest = job->layout.joined ? 1 : 1 << lane_shift;
  share.farthest = (job->layout.joined ? reduce_threads : 1 << (lane_shift + job->lane_bits)) >> 1;
  return share;
}

// Whether the thread ends up with the merged state.
INLINE bool leads(const struct Share* share) {
  return share->farthest == 0 || (share->thread & (2 * share->farthest - share->nearest)) == 0;
}

// A quad, value by value. `left` values of the line exist from `first` on.
INLINE void load_few(GLOBAL const Word* first, int64_t step, int left, Word* words) {
#pragma unroll
  for (int i = 0; i < 4; ++i, first += step) words[i] = i < left ? *first : ZERO(Word);
}

// A batch, likewise.
INLINE void load_words(GLOBAL const Word* first, int64_t step, int apart, int left, Word* words) {
#pragma unroll
  for (int q = 0; q < quads; ++q, first += apart * step, left -= apart)
    load_few(first, step, left, words + 4 * q);
}

INLINE struct State fold_values(const struct ReduceJob* job, const struct Share* share, int64_t begin,
                                int length, GLOBAL const Word* input, GLOBAL const Word* other) {
  const struct ReducePlace step = job->layout.along.step;
  const int64_t first = begin + 4 * share->lane;
  input += job->layout.first.input + share->place.input + first * step.input;
  other += job->layout.first.other + share->place.other + first * step.other;
  struct Batch batch;
  batch.apart = 4 << job->lane_bits;
  batch.index = (job->layout.joined ? share->place.result : 0) + first * step.result;
  const int tile = quads * batch.apart;

  struct State state = empty_state();
#pragma unroll 1
  for (int left = length - 4 * share->lane; left > 0; left -= tile) {
    const bool is_whole = left >= tile - batch.apart + 4;
    batch.count = batch_size;
    if (job->aligned && is_whole) {
#pragma unroll
      for (int q = 0; q < quads; ++q) {
        load_quad(input + q * batch.apart, batch.input + 4 * q);
        if (FOLD == FOLD_DOT) load_quad(other + q * batch.apart, batch.other + 4 * q);
      }
    } else {
      load_words(input, step.input, batch.apart, left, batch.input);
      if (FOLD == FOLD_DOT) load_words(other, step.other, batch.apart, left, batch.other);
      if (pads_with_first && !is_whole) {
        batch.count = 4 * (left >> (job->lane_bits + 2)) + min(left & (batch.apart - 1), 4);
#pragma unroll
        for (int i = 1; i < batch_size; ++i)
          batch.input[i] = i < batch.count ? batch.input[i] : batch.input[0];
      }
    }
    state = merge(state, state_of(job, &batch));
    input += tile * step.input;
    other += tile * step.other;
    batch.index += tile * step.result;
  }
  return state;
}

// Overwrites `states`, of which there are 4 or 8.
INLINE struct State merge_tree(struct State* states, int count) {
#pragma unroll
  for (int half_count = 4; half_count > 0; half_count /= 2) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (i < half_count && half_count < count) states[i] = merge(states[i], states[i + half_count]);
    }
  }
  return states[0];
}

// Merges every so-manyth of `left` states, which lie `step` apart.
INLINE struct State fold_states(GLOBAL const struct State* states, int64_t step, int lanes, int left) {
  struct State state = empty_state();
#pragma unroll 1
  while (left > 0) {
    struct State loaded[states_at_once];
#pragma unroll
    for (int i = 0; i < states_at_once; ++i, left -= lanes, states += lanes * step) {
      loaded[i] = empty_state();
      if (left > 0) loaded[i] = *states;
    }
    state = merge(state, merge_tree(loaded, states_at_once));
  }
  return state;
}

INLINE struct State fold_share(const struct ReduceJob* job, const struct Share* share,
                               GLOBAL const void* input, GLOBAL const void* other) {
  const int64_t begin = share->slice * job->slice_length;
  const int length =
      share->line < job->layout.lines ? (int)min(job->layout.along.extent - begin, job->slice_length) : 0;
  if (job->reads_states) {
    const int64_t step = job->layout.along.step.input;
    return fold_states((GLOBAL const struct State*)input + share->place.input + (begin + share->lane) * step,
                       step, 1 << job->lane_bits, length - share->lane);
  }
  return fold_values(job, share, begin, length, (GLOBAL const Word*)input, (GLOBAL const Word*)other);
}

// For the thread that leads.
INLINE void deliver(const struct ReduceJob* job, const struct Share* share, uint32_t block,
                    struct State state, GLOBAL void* output) {
  if (share->line >= job->layout.lines) return;
  if (job->writes_states) {
    const int64_t of_slice = share->line * job->state_line_step + share->slice * job->state_slice_step;
    ((GLOBAL struct State*)output)[job->layout.joined ? block : of_slice] = state;
  } else {
    finish(job, state, output, job->layout.first.result + share->place.result);
  }
}

// Lines of at most four values, such as points or pixels, would leave a batch nearly empty. So a thread loads
// a different line into each quad, and then reduces them one by one. There is only one axis across them.
INLINE void reduce_short_lines(const struct ReduceJob* job, uint32_t block, int thread,
                               GLOBAL const void* input, GLOBAL const void* other, GLOBAL void* output) {
  const struct ReduceLayout* layout = &job->layout;
  const struct ReducePlace across = layout->across[0].step;
  const int length = (int)layout->along.extent;
  int64_t line = (int64_t)block * (quads * reduce_threads) + thread;
  struct Batch lines;
#pragma unroll
  for (int q = 0; q < quads; ++q) {
    const int64_t next = line + q * reduce_threads;
    const int left = next < layout->lines ? length : 0;
    load_few((GLOBAL const Word*)input + layout->first.input + next * across.input, layout->along.step.input,
             left, lines.input + 4 * q);
    if (FOLD == FOLD_DOT)
      load_few((GLOBAL const Word*)other + layout->first.other + next * across.other,
               layout->along.step.other, left, lines.other + 4 * q);
  }

#pragma unroll 1
  for (int q = 0; q < quads && line < layout->lines; ++q, line += reduce_threads) {
    struct Batch batch;
    batch.apart = 4;
    batch.count = length;
    batch.index = 0;
#pragma unroll
    for (int i = 0; i < batch_size; ++i) {
      const bool exists = i < 4 ? i < length : false;
      batch.input[i] = exists ? lines.input[i] : pads_with_first ? lines.input[0] : ZERO(Word);
      if (FOLD == FOLD_DOT) batch.other[i] = i < 4 ? lines.other[i] : ZERO(Word);
    }
    finish(job, state_of(job, &batch), output, layout->first.result + line * across.result);
    // Registers cannot be indexed, so the next line moves to the front.
#pragma unroll
    for (int i = 4; i < batch_size; ++i) {
      lines.input[i - 4] = lines.input[i];
      if (FOLD == FOLD_DOT) lines.other[i - 4] = lines.other[i];
    }
  }
}
