// One pass of a power-of-two FFT, for any vendor's GPU: each work-group does a few whole transforms on chip.
//
// A work-item holds 16 points of a transform, an item count apart, and does a radix-16 butterfly on them in
// registers. Between such stages the items trade points through local memory in Stockham's order, which needs
// no bit reversal: 4096 points take three stages and two trades, and cross global memory once each way.
// A transform along rows has its items side by side. One along columns has an item of each neighbouring
// column side by side instead, so that adjacent items' accesses are adjacent either way.
//
// Defined by the host: LENGTH; COUNT, the transforms in a group; BY_COLUMNS.

#define POINTS FFT_POINTS(LENGTH)
#define ITEMS (LENGTH / POINTS)

// Which of the group's transforms a work-item works on, and which of that transform's items it is.
typedef struct {
  uint transform;
  uint item;
} Seat;

INLINE Seat take_seat(bool by_columns) {
  const uint id = get_local_id(0);
  const Seat seat = {by_columns ? id % COUNT : id / ITEMS, by_columns ? id / COUNT : id % ITEMS};
  return seat;
}

INLINE long index_of(Seat seat) { return (long)get_group_id(0) * COUNT + seat.transform; }

INLINE uint slot(Seat seat, uint point) {
  return seat.transform * FFT_PITCH(LENGTH, COUNT) + point + point / POINTS;
}

INLINE Complex as_complex(float2 z) { return make_complex(z.x, z.y); }

INLINE Complex root(__global const float2* roots, int low_bits, long index) {
  const long low_count = 1L << low_bits;
  return times(as_complex(roots[index & (low_count - 1)]),
               as_complex(roots[low_count + (index >> low_bits)]));
}

// Turns point p by root p * k. Looking roots up is a gather, so the 16 are products of 4 by 4.
INLINE void turn(Complex* v, uint item, long k, __global const float2* roots, int low_bits) {
#pragma unroll
  for (int i = 0; i < POINTS; ++i) {
    const Complex fine = root(roots, low_bits, (item + i % 4 * ITEMS) * k);
    v[i] = times(v[i], i < 4 ? fine : times(fine, root(roots, low_bits, i / 4 * 4 * ITEMS * k)));
  }
}

// The stage that follows `done` points' worth.
INLINE void stage(Complex* v, int done, Seat seat, __global const float2* twiddles) {
  const int radix = LENGTH / done < POINTS ? LENGTH / done : POINTS;
  const int butterflies = POINTS / radix;
#pragma unroll
  for (int b = 0; b < butterflies; ++b) {
    const uint k = (seat.item + b * ITEMS) & (done - 1);
#pragma unroll
    for (int r = 1; r < radix; ++r) {
      if (done > 1)
        v[b + r * butterflies] = times(v[b + r * butterflies], as_complex(twiddles[r * done + k]));
    }
    butterfly(radix, v + b, butterflies);
  }
}

// Hands over the results of the stage that followed `done` points' worth, and takes the next stage's points.
INLINE void trade(Complex* v, int done, Seat seat, Seat next_seat, __local float2* trading_floor) {
  const uint k = seat.item & (done - 1);
  if (done > 1) barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int r = 0; r < POINTS; ++r)
    trading_floor[slot(seat, (seat.item - k) * POINTS + k + r * done)] = (float2)(v[r].re, v[r].im);
  SYNC_BLOCK_AND_MEMORY();
#pragma unroll
  for (int i = 0; i < POINTS; ++i)
    v[i] = as_complex(trading_floor[slot(next_seat, next_seat.item + i * ITEMS)]);
}

__kernel __attribute__((reqd_work_group_size(COUNT * ITEMS, 1, 1))) void fft_pass(
    const struct FftJob job, __global const float2* input, __global float2* output,
    __global const float2* restrict twiddles, __global const float2* restrict roots) {
  __local float2 trading_floor[COUNT * FFT_PITCH(LENGTH, COUNT)];
  const long columns = BY_COLUMNS ? job.columns : 1;
  const long run = BY_COLUMNS ? job.done * job.inner : 1;
  const Seat seat = take_seat(BY_COLUMNS);
  const Seat last_seat =
      take_seat(run > 1);  // The first pass of a long transform writes each column out as a row.

  Complex v[POINTS] = {{0, 0}};
  if (index_of(seat) < job.transforms) {
    const long column = index_of(seat) % columns;
    input += job.input_offset + (index_of(seat) - column) * LENGTH + column + seat.item * columns;
#pragma unroll
    for (int i = 0; i < POINTS; ++i)
      v[i] = as_complex(input[i * ITEMS * columns] * (float2)(1, job.imaginary_sign));
    if (BY_COLUMNS && job.done > 1)
      turn(v, seat.item, column / job.inner & (job.done - 1), roots, job.low_bits);
  }

  stage(v, 1, seat, twiddles);
#if LENGTH > POINTS
  trade(v, 1, seat, last_seat, trading_floor);
  stage(v, POINTS, last_seat, twiddles);
#endif
#if LENGTH > POINTS * POINTS
  trade(v, POINTS, last_seat, last_seat, trading_floor);
  stage(v, POINTS * POINTS, last_seat, twiddles);
#endif

  if (index_of(last_seat) < job.transforms) {
    const long in_run = index_of(last_seat) % run;
    output += job.output_offset + (index_of(last_seat) - in_run) * LENGTH + in_run + last_seat.item * run;
#pragma unroll
    for (int i = 0; i < POINTS; ++i) {
      output[i * ITEMS * run] = (float2)(v[i].re * job.scale, v[i].im * (job.scale * job.imaginary_sign));
    }
  }
}
