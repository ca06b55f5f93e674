// The arithmetic of each reduction on a GPU, alike for CUDA and OpenCL. FOLD picks one.
//
// A State sums up some values. state_of makes one from the batch that a thread has loaded, merge joins two,
// and finish stores the result. Elements are loaded as Word, a batch is worked on as Value, and a State holds
// Total. Those types and their helpers come from elements.cuh or elements.cl.

enum {
  quads = REDUCE_QUADS(sizeof(Word)),
  batch_size = 4 * quads,
  states_at_once = REDUCE_STATES_AT_ONCE(FOLD),
  max_state_bytes = REDUCE_MAX_STATE_BYTES(FOLD)
};

// Quads of neighbouring values of a line. Quad q starts q * apart values after the first.
struct Batch {
  Word input[batch_size];
  Word other[batch_size];
  int apart;
  int count;      // Of those that exist. The rest are 0, or copies of the first where `pads_with_first`.
  int64_t index;  // Of the first, as argmin and argmax give it.
};

#if FOLD == FOLD_SELECT || FOLD == FOLD_VARIANCE
enum { pads_with_first = 1 };
#else
enum { pads_with_first = 0 };
#endif

// Of one value a quad, which it overwrites.
INLINE Value tree_sum(Value* values) {
#pragma unroll
  for (int i = 0; i + 1 < quads; i += 2) values[i] = values[i] + values[i + 1];
  return quads == 4 ? values[0] + values[quads / 2] : values[0];
}

#if FOLD == FOLD_SUM || FOLD == FOLD_DOT || FOLD == FOLD_REAL_SUM

struct State {
  Total sum;
};

INLINE struct State empty_state() {
  const struct State state = {ZERO(Total)};
  return state;
}

INLINE struct State merge(struct State a, struct State b) {
  const struct State state = {a.sum + b.sum};
  return state;
}

INLINE struct State state_of(const struct ReduceJob* job, const struct Batch* batch) {
  Value sums[quads];
#pragma unroll
  for (int q = 0; q < quads; ++q) {
    Value values[4];
#pragma unroll
    for (int i = 0; i < 4; ++i) values[i] = widen(job, batch->input[4 * q + i]);
#if FOLD == FOLD_DOT
    sums[q] = ZERO(Value);
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const Value first = ENCODING == ENCODING_COMPLEX ? turned(job, values[i]) : values[i];
      sums[q] = multiply_add(first, widen(job, batch->other[4 * q + i]), sums[q]);
    }
#else
#if FOLD == FOLD_REAL_SUM
#pragma unroll
    for (int i = 0; i < 4; ++i) values[i] = job->wants_norm ? values[i] * values[i] : values[i];
#endif
    sums[q] = (values[0] + values[1]) + (values[2] + values[3]);
#endif
  }
  const struct State state = {(Total)tree_sum(sums)};
  return state;
}

INLINE void finish(const struct ReduceJob* job, struct State state, GLOBAL void* output, int64_t at) {
#if FOLD == FOLD_REAL_SUM
  store_total(job, job->wants_norm ? sqrt(state.sum) : state.sum / (Total)job->divisor, output, at);
#else
  // OpenCL does not promise that a division by 1 is exact.
  if (ENCODING != ENCODING_INTEGER)
    state.sum = job->divisor == 1 ? state.sum : state.sum / (Real)job->divisor;
  store_total(job, state.sum, output, at);
#endif
}

#elif FOLD == FOLD_SELECT

// Values are turned so that the largest is wanted. A NaN is larger than all.
struct State {
  uint64_t index;
  Value largest;
};

INLINE struct State empty_state() {
  const struct State state = {~(uint64_t)0, lowest()};
  return state;
}

INLINE bool exceeds(Value a, Value b) { return a > b || (is_nan(a) && !is_nan(b)); }

INLINE struct State merge(struct State a, struct State b) {
  const bool takes_b = b.index < a.index ? !exceeds(a.largest, b.largest) : exceeds(b.largest, a.largest);
  const struct State state = {takes_b ? b.index : a.index, takes_b ? b.largest : a.largest};
  return state;
}

// Finding the largest and then its place takes fewer instructions than carrying an index along.
INLINE struct State state_of(const struct ReduceJob* job, const struct Batch* batch) {
  Value values[batch_size];
#pragma unroll
  for (int i = 0; i < batch_size; ++i) values[i] = turned(job, widen(job, batch->input[i]));
  struct State state = {0, values[0]};
#pragma unroll
  for (int i = 1; i < batch_size; ++i) state.largest = larger(state.largest, values[i]);
  if (job->wants_index) {
    int place = batch_size - 1;
#pragma unroll
    for (int i = batch_size - 2; i >= 0; --i)
      place = values[i] == state.largest || is_nan(values[i]) ? i : place;
    state.index = batch->index + ((place >> 2) * batch->apart + (place & 3)) * job->layout.along.step.result;
  }
  return state;
}

INLINE void finish(const struct ReduceJob* job, struct State state, GLOBAL void* output, int64_t at) {
  if (job->wants_index) {
    ((GLOBAL uint64_t*)output)[at] = state.index;
  } else if (ENCODING == ENCODING_INTEGER) {
    ((GLOBAL Word*)output)[at] = (Word)turned(job, state.largest);
  } else {
    const Value extreme = turned(job, state.largest);
    store_total(job, job->wants_unsigned_zero ? extreme + 0 : extreme, output, at);
  }
}

#elif FOLD == FOLD_VARIANCE

// The mean is anchor + shift, where the anchor is one of the values. Differences from it are exact or nearly
// so however far the data lies from 0, while a mean rounded to Total could be off by more than the data's
// spread.
struct State {
  Total anchor;
  Total shift;
  Total squares;  // Of the deviations from the mean.
  Total count;
};

INLINE struct State empty_state() {
  const struct State state = {0, 0, 0, 0};
  return state;
}

// The pairwise update of Chan, Golub and LeVeque.
INLINE struct State merge(struct State a, struct State b) {
  if (a.count == 0) return b;
  if (b.count == 0) return a;
  const Total count = a.count + b.count;
  const Total gap = (b.anchor - a.anchor) + (b.shift - a.shift);
  const Total move = gap * (b.count / count);
  const struct State state = {a.anchor, a.shift + move, fma(gap * move, a.count, a.squares + b.squares),
                              count};
  return state;
}

// Since the anchor is in the batch, the subtraction cancels at most log2(batch_size) bits.
INLINE struct State state_of(const struct ReduceJob* job, const struct Batch* batch) {
  const Value anchor = widen(job, batch->input[0]);
  Value sums[quads];
  Value squares[quads];
#pragma unroll
  for (int q = 0; q < quads; ++q) {
    sums[q] = squares[q] = 0;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const Value gap = widen(job, batch->input[4 * q + i]) - anchor;
      sums[q] += gap;
      squares[q] = multiply_add(gap, gap, squares[q]);
    }
  }
  const Total sum = (Total)tree_sum(sums);
  const Total about_anchor = (Total)tree_sum(squares);
  const Total shift = batch->count == batch_size ? sum * ((Total)1 / batch_size) : sum / (Total)batch->count;
  // Only an overflow or an underflow fails the test.
  const Total about_mean = about_anchor > sum * shift ? fma(-sum, shift, about_anchor) : about_anchor;
  const struct State state = {(Total)anchor, shift, about_mean, (Total)batch->count};
  return state;
}

INLINE void finish(const struct ReduceJob* job, struct State state, GLOBAL void* output, int64_t at) {
  // An infinity among the values makes the mean infinite or NaN, and so this NaN. Otherwise it is 0.
  const Total poison = state.shift * 0;
  store_total(job, state.squares / (Total)job->divisor + poison, output, at);
}

#elif FOLD == FOLD_NORM

// Values are divided by 2^exponent, which is near the largest, before they are squared. That is exact, and no
// square that matters overflows or underflows.
struct State {
  Total squares;
  int exponent;
};

// Both 2^max_exponent and its inverse are normal numbers.
enum { max_exponent = sizeof(Total) == 4 ? 126 : 1022 };

INLINE struct State empty_state() {
  const struct State state = {0, -max_exponent};
  return state;
}

INLINE struct State merge(struct State a, struct State b) {
  const bool a_leads = a.exponent >= b.exponent;
  const Total ratio =
      power_of_two(max(a_leads ? b.exponent - a.exponent : a.exponent - b.exponent, -max_exponent));
  const struct State state = {
      fma((a_leads ? b.squares : a.squares) * ratio, ratio, a_leads ? a.squares : b.squares),
      max(a.exponent, b.exponent)};
  return state;
}

INLINE struct State state_of(const struct ReduceJob* job, const struct Batch* batch) {
  Value values[batch_size];
  Value largest = power_of_two(-max_exponent);
#pragma unroll
  for (int i = 0; i < batch_size; ++i) {
    values[i] = widen(job, batch->input[i]);
    largest = fmax(largest, fabs(values[i]));
  }
  const int exponent = min(exponent_of(largest), (int)max_exponent);
  const Value scale = power_of_two(-exponent);
  Value squares[quads];
#pragma unroll
  for (int q = 0; q < quads; ++q) {
    squares[q] = 0;
#pragma unroll
    for (int i = 4 * q; i < 4 * q + 4; ++i)
      squares[q] = fma(values[i] * scale, values[i] * scale, squares[q]);
  }
  const struct State state = {tree_sum(squares), exponent};
  return state;
}

INLINE void finish(const struct ReduceJob* job, struct State state, GLOBAL void* output, int64_t at) {
  store_total(job, sqrt(state.squares) * power_of_two(state.exponent), output, at);
}

#endif
