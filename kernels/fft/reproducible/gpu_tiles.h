// Any reproducible pass, for CUDA and OpenCL. A block reads a tile of neighbouring columns into shared
// memory, and takes it from one half of that to the other in Stockham's order, a barrier to a group of
// stages.
//
// Point j of the tile's column c is value j * width + c, so neighbouring threads read neighbouring values
// whatever the radix. In global memory a thread keeps to one column, and finds it once. Its neighbours have
// the next points where columns are contiguous, and else the next columns.

// The loads that a thread has in flight.
#define FFT_TILE_LOADS 8

// A column of all the slabs'.
typedef struct {
  int64_t slab, lane;
  int64_t index;  // Among those of its slab and lane.
} Column;

// A thread's share of the tile's reading or writing: every `stride`-th point of one column, from `first` on.
typedef struct {
  uint32_t place;  // The column's, in the tile.
  uint32_t first, stride;
  uint32_t end;  // 0 past the last column.
  Column column;
  int64_t origin;  // The point of its lane where the column starts.
} Share;

// Most passes have one column, one lane or one run.
INLINE int64_t quotient(int64_t a, int64_t b) {
  return a < b ? 0 : b == 1 ? a : (int64_t)((uint64_t)a / (uint64_t)b);
}

INLINE int64_t number_of(const struct FftTileJob* job, uint32_t place) {
  return (int64_t)(BLOCK_INDEX << job->width_bits) + place;
}

INLINE Column column_at(const struct FftTileJob* job, uint32_t place) {
  Column column;
  column.slab = quotient(number_of(job, place), job->columns);
  const int64_t rest = number_of(job, place) - column.slab * job->columns;
  column.index = quotient(rest, job->lanes);
  column.lane = rest - column.index * job->lanes;
  return column;
}

INLINE Share share_of(const struct FftTileJob* job, int64_t run) {
  const bool is_contiguous = run * job->lanes == 1;
  const uint32_t stride_bits = job->thread_bits - job->width_bits;
  Share share;
  share.stride = 1U << stride_bits;
  share.place = is_contiguous ? THREAD_INDEX >> stride_bits : THREAD_INDEX & ((1U << job->width_bits) - 1);
  share.first = is_contiguous ? THREAD_INDEX & (share.stride - 1) : THREAD_INDEX >> job->width_bits;
  share.end = number_of(job, share.place) < job->all_columns ? job->length : 0;
  share.column = column_at(job, share.place);
  share.origin = share.column.index + quotient(share.column.index, run) * run * (job->length - 1);
  return share;
}

INLINE int64_t start_of(struct FftTilePlace place, Column column) {
  return place.offset + column.slab * place.slab_stride + column.lane * place.lane_stride;
}

INLINE void read_tile(const struct FftTileJob* job, GLOBAL const Pair* input, GLOBAL const Pair* chirp,
                      SHARED Pair* tile) {
  const struct FftTileSide side = job->input;
  const Share share = share_of(job, side.run);
  const int64_t start = start_of(job->input_place, share.column);
  const int64_t step = share.stride * side.run;
  for (uint32_t first = share.first; first < job->length; first += FFT_TILE_LOADS * share.stride) {
    const int64_t first_point = share.origin + first * side.run;
    Complex v[FFT_TILE_LOADS];
    UNROLL for (uint32_t i = 0; i < FFT_TILE_LOADS; ++i) {
      const int64_t point = first_point + i * step;
      const bool is_there = first + i * share.stride < share.end && point < side.count;
      const int64_t element = side.is_hermitian && 2 * point > side.count ? side.count - point : point;
      const int64_t at = start + element * job->input_place.point_stride;
      v[i] = complex_of(0, 0);
      if (is_there && side.is_real) v[i].re = ((GLOBAL const Real*)input)[at];
      if (is_there && !side.is_real) v[i] = from_pair(input[at]);
    }
    UNROLL for (uint32_t i = 0; i < FFT_TILE_LOADS; ++i) {
      const uint32_t j = first + i * share.stride;
      const int64_t point = first_point + i * step;
      Complex z = with_sign(v[i], (Real)side.sign);
      if (side.is_hermitian)
        z.im = point == 0 || 2 * point == side.count ? 0 : 2 * point > side.count ? -z.im : z.im;
      if (side.is_chirped && point < side.count) z = times(z, from_pair(chirp[point]));
      if (j < job->length) tile[FFT_SLOT((j << job->width_bits) + share.place)] = to_pair(z);
    }
  }
}

// The group that follows `done` points' worth of this pass. `twiddles` starts at the thread's column.
INLINE void run_tile_group(int radix, int prime, const struct FftTileJob* job, uint32_t done,
                           GLOBAL const Pair* twiddles, SHARED const Pair* from, SHARED Pair* to) {
  const uint32_t butterflies = job->length / radix << job->width_bits;
  const uint32_t run = done << job->width_bits;
  for (uint32_t b = THREAD_INDEX; b < butterflies; b += 1U << job->thread_bits) {
    // The 2s come first, so their runs are powers of two.
    const uint32_t in_run = prime == 2 ? b & (run - 1) : b % run;
    GLOBAL const Pair* const column = twiddles + (in_run >> job->width_bits) * job->done;
    Complex v[9];
    Complex w[9];
    UNROLL for (int i = 1; i < radix; ++i) w[i] = from_pair(column[i * (done * job->done)]);
    UNROLL for (int i = 0; i < radix; ++i) v[i] = from_pair(from[FFT_SLOT(b + i * butterflies)]);
    run_group(radix, prime, v, 1, w);
    UNROLL for (int i = 0; i < radix; ++i) to[FFT_SLOT((b - in_run) * radix + in_run + i * run)] =
        to_pair(v[i]);
  }
}

INLINE void write_tile(const struct FftTileJob* job, SHARED const Pair* tile, GLOBAL const Pair* response,
                       GLOBAL const Pair* chirp, Real scale, GLOBAL Pair* output) {
  const struct FftTileSide side = job->output;
  const Share share = share_of(job, side.run);
  const int64_t start = start_of(job->output_place, share.column);
  const int64_t response_start = start_of(job->response_place, share.column);
  int64_t point = share.origin + share.first * side.run;
  for (uint32_t j = share.first; j < share.end && point < side.count;
       j += share.stride, point += share.stride * side.run) {
    Complex z = from_pair(tile[FFT_SLOT((j << job->width_bits) + share.place)]);
    if (job->is_filtered) {
      z = with_sign(times(z, from_pair(response[response_start + point * job->response_place.point_stride])),
                    -1);
    }
    if (side.is_chirped) z = times(with_sign(z, -1), from_pair(chirp[point]));
    z = finished(z, scale, (Real)side.sign);
    const int64_t at = start + point * job->output_place.point_stride;
    if (side.is_real) {
      ((GLOBAL Real*)output)[at] = z.re;
    } else {
      output[at] = to_pair(z);
    }
  }
}

INLINE void transform_tile(const struct FftTileJob* job, GLOBAL const Pair* input, GLOBAL Pair* output,
                           GLOBAL const Pair* response, GLOBAL const Pair* chirp, GLOBAL const Pair* twiddles,
                           Real scale, SHARED Pair* slots) {
  read_tile(job, input, chirp, slots);
  if (job->done > 1) {
    const int64_t index = column_at(job, THREAD_INDEX & ((1U << job->width_bits) - 1)).index;
    twiddles += index - quotient(index, job->done) * job->done;
  }
  SYNC_BLOCK_AND_MEMORY();

  const uint32_t half_size = FFT_SLOT(job->length << job->width_bits);
  uint32_t from = 0;
  uint32_t done = 1;
  for (uint64_t groups = job->groups; groups != 0; groups /= 16) {
#define RUN_GROUP(radix, prime) \
  run_tile_group(radix, prime, job, done, twiddles, slots + from, slots + (half_size - from))
    WITH_GROUP((uint32_t)groups % 16, RUN_GROUP)
#undef RUN_GROUP
    done *= (uint32_t)groups % 16;
    from = half_size - from;
    SYNC_BLOCK_AND_MEMORY();
  }
  write_tile(job, slots + from, response, chirp, scale, output);
}
