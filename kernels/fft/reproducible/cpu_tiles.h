// One block's share of a reproducible pass on a CPU, in the subset that C++ and OpenCL C share.
//
// It goes a tile at a time, one column in each lane of its lines, so a vector does the very same operations
// as one number would. The tile goes from one run of lines to another in Stockham's order, a sweep to a group
// of stages. It comes from memory and returns there by ../cpu_tiles.h, whose moves are exact.

typedef struct {
  const struct ReproducibleJob* job;
  ARRAY_MEMORY const Real* input;
  ARRAY_MEMORY Real* output;
  ARRAY_MEMORY const Real* response;
  ARRAY_MEMORY const Real* chirp;
  ARRAY_MEMORY const Real* twiddles;
  ARRAY_MEMORY const int32_t* order;  // The natural one.
  Real scale;
  WORK_MEMORY Line* chunk;  // Then two tiles, and a third for twiddles that differ by lane.
} Operands;

// The group that follows `done` points' worth of this pass, in the first `width` lanes.
INLINE void sweep_group(int radix, int prime, const Operands* o, int done, int width,
                        WORK_MEMORY const Line* from, WORK_MEMORY Line* to) {
  const int butterflies = o->job->length / radix;
  const bool by_lane = o->job->twiddles_by_lane;
  ARRAY_MEMORY const Real* const twiddles = o->twiddles;
  WORK_MEMORY const Line* const twiddle_lines = o->chunk + chunk_lines + 2 * o->job->length;
  for (int first = 0; first < butterflies; first += done) {
    for (int k = 0; k < done; ++k) {
      ROLLED for (int lane = 0; lane < width; lane += vector_lanes) {
        Complex v[9];
        Complex w[9];
        if (by_lane) {
          UNROLL for (int i = 1; i < radix; ++i) w[i] = load(twiddle_lines + k + i * done, lane);
        } else {
          UNROLL for (int i = 1; i < radix; ++i) w[i] = repeat(twiddles + 2 * (k + i * done));
        }
        UNROLL for (int i = 0; i < radix; ++i) v[i] = load(from + first + k + i * butterflies, lane);
        run_group(radix, prime, v, 1, w);
        UNROLL for (int i = 0; i < radix; ++i) store(v[i], to + first * radix + k + i * done, lane);
      }
    }
  }
}

INLINE void transform_tile(const Operands* o, const Tile* tile) {
  const struct ReproducibleJob* const job = o->job;
  const int length = job->length;
  WORK_MEMORY Line* lines = o->chunk + chunk_lines;
  WORK_MEMORY Line* other = lines + length;
  read_tile(&job->input, o->input, tile, length, lines);
  if (job->input_chirped)
    multiply_by_tile(&job->input_chirp, o->chirp, tile, length, lines, o->order, 1, o->chunk);
  if (job->twiddles_by_lane) read_tile(&job->twiddles, o->twiddles, tile, length, other + length);

  int done = 1;
  for (uint64_t groups = job->groups; groups != 0; groups /= 16) {
#define RUN_GROUP(radix, prime) sweep_group(radix, prime, o, done, tile->width, lines, other)
    WITH_GROUP(groups % 16, RUN_GROUP)
#undef RUN_GROUP
    done *= (int)(groups % 16);
    WORK_MEMORY Line* const written = other;
    other = lines;
    lines = written;
  }

  // The response's sheet conjugates it, and the product of two conjugates is exactly the product's.
  if (job->filtered)
    multiply_by_tile(&job->response, o->response, tile, length, lines, o->order, -1, o->chunk);
  if (job->output_chirped)
    multiply_by_tile(&job->output_chirp, o->chirp, tile, length, lines, o->order, -1, o->chunk);
  for (int j = 0; job->is_last && j < length; ++j) {
    ROLLED for (int lane = 0; lane < tile->width; lane += vector_lanes) {
      store(finished(load(lines + j, lane), o->scale, 1), lines + j, lane);
    }
  }
  // This leaves a zero positive when it conjugates.
  write_tile(&job->output, o->output, tile, length, lines, o->order, 1, false);
}

INLINE void transform_tiles(const Operands* o, int64_t block) {
  const struct ReproducibleJob* const job = o->job;
  const int64_t first = block * job->per_block;
  for (int64_t next = first; next < first + job->per_block && next < job->all_columns; next += line_width) {
    const int64_t slab = quotient(next, job->columns);
    const Tile tile = {slab, next - slab * job->columns, job->columns,
                       capped(job->all_columns - next, line_width)};
    transform_tile(o, &tile);
  }
}
