// One block's share of a pairwise sum on a GPU, alike for CUDA and OpenCL.
//
// Threads share out lines as in share.h, so a warp reads neighbouring addresses and each thread has 64 bytes
// in flight. A thread adds each quad that it has loaded, and puts the sum in its place along the line in
// shared memory. Then it adds a run of neighbouring sums from there, and last the threads of a line add
// theirs.

enum {
  quads = REDUCE_QUADS(sizeof(Real)),
  batch_size = 4 * quads,
  longest_run = pairwise_most_batches * (int)quads,
  padded_slots = reduce_threads * (int)longest_run / 32 * 33
};

// Puts the starts of a warp's runs in different banks.
INLINE int padded(int slot) { return slot + (slot >> 5); }

// Quad q starts q * apart values after the first, and `left` values of the line exist from there on.
INLINE void load_batch(GLOBAL const Real* first, int64_t step, int apart, int left, bool as_vectors,
                       Real* values) {
  if (as_vectors) {
#pragma unroll
    for (int q = 0; q < quads; ++q) load_quad(first + q * apart, values + 4 * q);
    return;
  }
#pragma unroll
  for (int q = 0; q < quads; ++q, first += apart * step, left -= apart) {
#pragma unroll
    for (int i = 0; i < 4; ++i) values[4 * q + i] = i < left ? first[i * step] : 0;
  }
}

// Writes the sums of a thread's quads, the first to `slot`.
INLINE void add_quads(const struct PairwiseTileJob* job, GLOBAL const Real* input, GLOBAL const Real* other,
                      int left, int slot, SHARED Real* slots) {
  const struct ReducePlace step = job->sums.layout.along.step;
  const int term = job->sums.term;
  const int apart = 4 << job->lane_bits;
  const int tile = quads * apart;
#pragma unroll 1
  for (int batch = 0; batch < job->batches; ++batch, left -= tile) {
    const bool is_whole = left >= tile - apart + 4;
    Real terms[batch_size];
    load_batch(input, step.input, apart, left, job->aligned && is_whole, terms);
    if (step.other != 0) {
      Real others[batch_size];
      load_batch(other, step.other, apart, left, job->aligned && is_whole, others);
#pragma unroll
      for (int i = 0; i < batch_size; ++i) terms[i] = term_of(term, terms[i], others[i]);
    } else if (term != term_as_is) {
      const Real of_line = *other;
#pragma unroll
      for (int i = 0; i < batch_size; ++i) terms[i] = term_of(term, terms[i], of_line);
    }
    if (!is_whole) {
#pragma unroll
      for (int i = 0; i < batch_size; ++i) terms[i] = i / 4 * apart + i % 4 < left ? terms[i] : -(Real)0;
    }
#pragma unroll
    for (int i = 0; i < batch_size; i += 4, slot += apart / 4)
      slots[padded(slot)] = (terms[i] + terms[i + 1]) + (terms[i + 2] + terms[i + 3]);
    input += tile * step.input;
    other += tile * step.other;
  }
}

INLINE Real add_run(SHARED const Real* slots, int first, int run) {
  Real sums[longest_run];
#pragma unroll
  for (int i = 0; i < longest_run; ++i) sums[i] = i < run ? slots[padded(first + i)] : -(Real)0;
#pragma unroll
  for (int i = 0; i < longest_run; i += 4) sums[i] = (sums[i] + sums[i + 1]) + (sums[i + 2] + sums[i + 3]);
  const Real first_eight = sums[0] + sums[4];
  return longest_run == 8 ? first_eight : first_eight + (sums[longest_run - 8] + sums[longest_run - 4]);
}

INLINE void add_tile(const struct PairwiseTileJob* job, uint32_t block, GLOBAL const Real* input,
                     GLOBAL const Real* other, GLOBAL Real* output, SHARED Real* slots) {
  const struct ReduceLayout* layout = &job->sums.layout;
  const int thread = THREAD_INDEX;
  const int lanes = 1 << job->lane_bits;
  const int line_bits = reduce_thread_bits - job->lane_bits;
  const int lane = job->by_columns ? thread >> line_bits : thread & (lanes - 1);
  const int line_in_group = job->by_columns ? thread & ((1 << line_bits) - 1) : thread >> job->lane_bits;
  const uint32_t piece = block / job->groups;
  const int64_t line = ((int64_t)(block - piece * job->groups) << line_bits) + line_in_group;
  const struct ReducePlace place = place_of_line(layout, line);

  const int64_t begin = piece * job->sums.piece_length;
  const int length =
      line < layout->lines ? (int)min(layout->along.extent - begin, job->sums.piece_length) : 0;
  const int64_t first = begin + 4 * lane;
  const int run = job->batches * quads;
  const int line_slot = line_in_group * lanes * run;
  add_quads(job, input + layout->first.input + place.input + first * layout->along.step.input,
            other + layout->first.other + place.other + first * layout->along.step.other, length - 4 * lane,
            line_slot + lane, slots);
  SYNC_BLOCK();

  // A thread hands over once, in a slot that no other has read.
  const int own_slot = line_slot + lane * run;
  Real sum = add_run(slots, own_slot, run);
#pragma unroll 1
  for (int apart = 1; apart < lanes; apart *= 2) {
    const int among_pair = lane & (2 * apart - 1);
    if (among_pair == apart) slots[padded(own_slot)] = sum;
    SYNC_BLOCK();
    if (among_pair == 0) sum += slots[padded(own_slot + apart * run)];
  }
  if (lane == 0 && line < layout->lines) deliver(&job->sums, line, piece, place.result, sum, output);
}
