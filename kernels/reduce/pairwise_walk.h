// How both versions for CPUs add pairwise. All is done by add_blocks, which adds blocks of 16 terms, a block
// to each lane of a vector. Where blocks lie side by side in memory, as columns do, it adds 16 vectors. Where
// a block's own values do, it adds the even and the odd lanes of two vectors at each level of the tree.
// Anything else is gathered first. The blocks' sums stay in the cache, and are added in the same way.
//
// A long line is cut into neighbouring blocks. Short or interleaved lines are taken in strips, a block from
// each.

// Value i of block b is first[b * block + i * value].
struct Blocks {
  GLOBAL const Real* first;
  int64_t block, value;
};

struct Operands {
  struct Blocks x, y;
  int64_t ahead;
  int term;
};

// A core reads faster from several distant streams than from one.
enum { streams = 8, line_values = 64 / sizeof(Real) };

INLINE int64_t at_most(int64_t value, int64_t limit) { return value < limit ? value : limit; }

INLINE struct Operands moved(struct Operands from, int64_t blocks, int64_t values) {
  from.x.first += blocks * from.x.block + values * from.x.value;
  from.y.first += blocks * from.y.block + values * from.y.value;
  return from;
}

INLINE struct Operands of_sums(GLOBAL const Real* sums, int64_t block, int64_t value) {
  const struct Operands from = {{sums, block, value}, {sums, 0, 0}, 0, term_as_is};
  return from;
}

INLINE Value load_and_fetch(GLOBAL const Real* first, bool fetches, int64_t ahead) {
  if (fetches) fetch_ahead((GLOBAL const float*)(first + ahead));
  return load(first);
}

// Vector i of the 16 that hold a block for each lane. Those go along one block after another, or else across.
INLINE Value terms_at(const struct Operands* from, bool along, bool as_is, int length, int i) {
  if (i >= length) return splat(-(Real)0);
  const int block = along ? i * lanes / pairwise_block : 0;
  const int value = along ? i * lanes % pairwise_block : i;
  const bool fetches = !along || value % line_values == 0;
  const Value x = load_and_fetch(from->x.first + block * from->x.block + value * (along ? 1 : from->x.value),
                                 fetches, from->ahead);
  if (as_is) return x;
  GLOBAL const Real* const y = from->y.first + block * from->y.block + value * from->y.value;
  return term_of(from->term, x,
                 along && from->y.value == 0 ? splat(*y) : load_and_fetch(y, fetches, from->ahead));
}

INLINE Value joined(bool along, Value a, Value b) { return along ? add_neighbours(a, b) : a + b; }

INLINE Value add_four(const struct Operands* from, bool along, bool as_is, int length, int i) {
  const Value first =
      joined(along, terms_at(from, along, as_is, length, i), terms_at(from, along, as_is, length, i + 1));
  return joined(along, first,
                joined(along, terms_at(from, along, as_is, length, i + 2),
                       terms_at(from, along, as_is, length, i + 3)));
}

INLINE Value add_sixteen(const struct Operands* from, bool along, int length) {
  Value fours[4];
  if (from->term == term_as_is) {
    UNROLLED for (int i = 0; i < 4; ++i) fours[i] = add_four(from, along, true, length, 4 * i);
  } else {
    ROLLED for (int i = 0; i < 4; ++i) fours[i] = add_four(from, along, false, length, 4 * i);
  }
  return joined(along, joined(along, fours[0], fours[1]), joined(along, fours[2], fours[3]));
}

// Makes `count` blocks the lanes of whole vectors, by copying them if they are not.
INLINE void put_side_by_side(struct Blocks* blocks, int count, int length, GLOBAL Real* staging) {
  if (blocks->block == 1 && count == lanes) return;
  const int distinct = blocks->value == 0 ? 1 : length;
  ROLLED for (int i = 0; i < distinct; ++i) {
    GLOBAL const Real* const row = blocks->first + i * blocks->value;
    if (count == lanes) {
      UNROLLED for (int b = 0; b < lanes; ++b) staging[i * lanes + b] = row[b * blocks->block];
    } else {
      ROLLED for (int b = 0; b < count; ++b) staging[i * lanes + b] = row[b * blocks->block];
    }
  }
  blocks->first = staging;
  blocks->value = blocks->value == 0 ? 0 : lanes;
}

// Adds each of `count` blocks of `length` terms. It writes whole vectors of sums.
OUT_OF_LINE void add_blocks(struct Operands from, int count, int length, GLOBAL Real* staging,
                            GLOBAL Real* sums) {
  const bool along =
      length == pairwise_block && from.x.value == 1 && (from.y.value == 0 || from.y.value == 1);
  const int done = along ? count / lanes * lanes : 0;
  // An odd number of vectors apart, the streams fall in different sets of the caches.
  const int stream = (done / lanes / streams | 1) * lanes;
  for (int start = 0; start < stream; start += lanes) {
    for (int first = start; first < done; first += stream) {
      const struct Operands some = moved(from, first, 0);
      store(add_sixteen(&some, true, pairwise_block), sums + first);
    }
  }
  for (int first = done; first < count; first += lanes) {
    struct Operands some = moved(from, first, 0);
    const int blocks = (int)at_most(count - first, lanes);
    put_side_by_side(&some.x, blocks, length, staging);
    if (from.term != term_as_is) put_side_by_side(&some.y, blocks, length, staging + pairwise_staging);
    store(add_sixteen(&some, false, length), sums + first);
  }
}

// Both of these return where the sums of the lines are.
INLINE GLOBAL const Real* add_line(struct Operands from, int length, GLOBAL Real* staging,
                                   GLOBAL Real* sums) {
  from.x.block = pairwise_block * from.x.value;
  from.y.block = pairwise_block * from.y.value;
  while (true) {
    const int whole = length / pairwise_block;
    const int rest = length % pairwise_block;
    if (whole != 0) add_blocks(from, whole, pairwise_block, staging, sums);
    if (rest != 0) add_blocks(moved(from, whole, 0), 1, rest, staging, sums + whole);
    if (length <= pairwise_block) return sums;
    from = of_sums(sums, pairwise_block, 1);
    length = whole + (rest != 0 ? 1 : 0);
    sums += (whole / pairwise_block + 2) * pairwise_block;
  }
}

INLINE GLOBAL const Real* add_strip(struct Operands from, int lines, int length, GLOBAL Real* staging,
                                    GLOBAL Real* sums) {
  const int pitch = (lines / pairwise_block + 1) * pairwise_block;
  int rows = 0;
  for (int done = 0; done < length; done += pairwise_block, ++rows) {
    add_blocks(moved(from, 0, done), lines, (int)at_most(length - done, pairwise_block), staging,
               sums + rows * pitch);
  }
  if (rows == 1) return sums;
  add_blocks(of_sums(sums, 1, pitch), lines, rows, staging, sums + rows * pitch);
  return sums + rows * pitch;
}

// `work` is pairwise_work values, for this task alone.
INLINE void run_task(const struct PairwiseWalkJob* job, int64_t task, GLOBAL const Real* input,
                     GLOBAL const Real* other, GLOBAL Real* output, GLOBAL Real* work) {
  const struct ReduceLayout* const layout = &job->sums.layout;
  const struct ReduceAxis across = layout->across[0];
  const int64_t end = at_most((task + 1) * job->task_units, job->strips * job->sums.pieces);
  for (int64_t unit = task * job->task_units; unit < end; ++unit) {
    const int64_t piece = unit / job->strips;
    const int64_t strip = unit % job->strips;
    const int64_t in_run = strip % job->strips_per_run * job->width;
    const int64_t line = strip / job->strips_per_run * across.extent + in_run;
    const int lines = (int)at_most(across.extent - in_run, job->width);
    const struct ReducePlace place = place_of_line(layout, line);
    const struct Operands whole = {
        {input + layout->first.input + place.input, across.step.input, layout->along.step.input},
        {other + layout->first.other + place.other, across.step.other, layout->along.step.other},
        job->ahead,
        job->sums.term};

    const int64_t begin = piece * job->sums.piece_length;
    const int length = (int)at_most(layout->along.extent - begin, job->sums.piece_length);
    const struct Operands from = moved(whole, 0, begin);
    GLOBAL Real* const room = work + 2 * pairwise_staging;
    GLOBAL const Real* const sums =
        job->width == 1 ? add_line(from, length, work, room) : add_strip(from, lines, length, work, room);
    ROLLED for (int i = 0; i < lines; ++i) {
      deliver(&job->sums, line + i, piece, place.result + i * across.step.result, sums[i], output);
    }
  }
}
