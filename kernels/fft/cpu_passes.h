// One block's share of an FftPass on a CPU. It reads and writes memory once, and between that works on lines
// in memory of its own.
//
// Most passes go a tile of columns at a time, one column in each lane. A contiguous transform that is long
// enough is a row instead, and is seen as a matrix: its columns are transformed `down`, tile by tile, then
// twiddled and transposed into the middle, whose tiles are transformed `across`. So a single transform fills
// the lanes, and a batch needs one transform's worth of cache rather than a line's width of them.

typedef struct {
  const struct Job* job;
  ARRAY_MEMORY const Real* input;
  ARRAY_MEMORY Real* output;
  ARRAY_MEMORY const Real* response;
  ARRAY_MEMORY const Real* chirp;
  ARRAY_MEMORY const Real* tables;
  ARRAY_MEMORY const int32_t* orders;  // They start with the natural order.
  Real scale;
  WORK_MEMORY Line* lines;  // A tile.
  WORK_MEMORY Line* spare;  // A chunk, then the factors of a tile and a chunk, or the middle of a row.
} Work;

// A vector of complex values `stride` apart, of which `count` are there.
INLINE Complex gather(ARRAY_MEMORY const Real* place, int64_t stride, int count, WORK_MEMORY Line* spare) {
  for (int i = 0; i < vector_lanes; ++i) {
    spare->re[i] = i < count ? place[i * stride] : 0;
    spare->im[i] = i < count ? place[i * stride + 1] : 0;
  }
  return load(spare, 0);
}

INLINE void scatter(Complex z, ARRAY_MEMORY Real* place, int64_t stride, int count, WORK_MEMORY Line* spare) {
  store(z, spare, 0);
  for (int i = 0; i < count; ++i) {
    place[i * stride] = spare->re[i];
    place[i * stride + 1] = spare->im[i];
  }
}

// Makes frequencies k and n - k of each other. The root is i w'^k for the input and -i w^k for the output,
// which is halved as well.
INLINE void tangle_pair(Complex* low, Complex* high, Complex root, Real weight) {
  *high = with_sign(*high, -1);
  fork(low, high, 0);
  *high = times(*high, root);
  fork(low, high, 0);
  const Scale same = {weight, weight};
  const Scale conjugate = {weight, -weight};
  *low = scaled(*low, same);
  *high = scaled(*high, conjugate);
}

// Between a row's half spectrum and the spectrum of its pairs, which is in the output while that is in cache.
OUTLINED void tangle_row(const Work* w, ARRAY_MEMORY const Real* spectra, int64_t row) {
  const struct Job* const job = w->job;
  const bool reads = job->tangle == tangle_input;
  const int n = job->length;
  const Real weight = reads ? 1 : (Real)0.5;
  const int64_t from_stride = job->spectrum.point_stride;
  const int64_t to_stride = job->output.point_stride;
  ARRAY_MEMORY const Real* const from = spectra + job->spectrum.offset + row * job->spectrum.slab_stride;
  ARRAY_MEMORY Real* const to = w->output + job->output.offset + row * job->output.slab_stride;
  // Root k is in lane k - 1, counted through the lines.
  ARRAY_MEMORY const Line* const roots = (ARRAY_MEMORY const Line*)(w->tables + job->tangle_roots);

  const Real a = from[0];
  const Real b = from[reads ? n * from_stride : 1];
  to[0] = a + b;
  to[reads ? 1 : n * to_stride] = a - b;
  if (!reads) to[1] = to[n * to_stride + 1] = 0;

  int k = 1;
  for (; from_stride == 2 && to_stride == 2 && 2 * (k + vector_lanes - 1) <= n; k += vector_lanes) {
    const int mirror = n - k - (vector_lanes - 1);
    Complex low = load_pairs(from + 2 * k);
    Complex high = backwards(load_pairs(from + 2 * mirror));
    tangle_pair(&low, &high, load_table(roots + (k - 1) / line_width, (k - 1) % line_width), weight);
    store_pairs(backwards(high), to + 2 * mirror, false);
    store_pairs(low, to + 2 * k, false);
  }
  for (; 2 * k <= n; k += vector_lanes) {
    const int count = least(n / 2 + 1 - k, vector_lanes);
    Complex low = gather(from + k * from_stride, from_stride, count, w->spare);
    Complex high = gather(from + (n - k) * from_stride, -from_stride, count, w->spare + 1);
    tangle_pair(&low, &high, load_table(roots + (k - 1) / line_width, (k - 1) % line_width), weight);
    scatter(high, to + (n - k) * to_stride, -to_stride, count, w->spare + 1);
    scatter(low, to + k * to_stride, to_stride, count, w->spare);
  }
}

// Step 1 of FftPass.
INLINE void take_tile(const Work* w, const Tile* tile, int rows) {
  read_tile(&w->job->input, w->input, tile, rows, w->lines);
  if (w->job->input_chirped) {
    multiply_by_tile(&w->job->input_chirp, w->chirp, tile, rows, w->lines, w->orders, 1, w->spare);
  }
}

// Step 2.
INLINE void twiddle_tile(const Work* w, const Tile* tile) {
  const int length = w->job->length;
  const int width = tile->width;
  WORK_MEMORY Line* const fine = w->spare;
  WORK_MEMORY Line* coarse = fine + w->job->fine_factors;
  const int rows = w->job->fine_factors + (length + chunk_lines - 1) / chunk_lines;
  read_tile(&w->job->factors, w->tables, tile, rows, fine);
  if (w->job->factor_steps.count > 0) {
    multiply_by_tile(&w->job->factor_steps, w->tables, tile, rows, fine, w->orders, 1, fine + rows);
  }
  for (int first = 0; first < length; first += chunk_lines, ++coarse) {
    const int chunk = least(length - first, chunk_lines);
    WORK_MEMORY Line* const lines = w->lines + first;
    for (int64_t lane = 0; lane < width; lane += vector_lanes) {
      const Complex shared = load(coarse, lane);
      ROLLED for (int j = 0; j < chunk; ++j) {
        store(times(load(lines + j, lane), times(shared, load(fine + j, lane))), lines + j, lane);
      }
    }
  }
}

// The product of step 4, for a response whose sheet conjugates it.
INLINE void filter_tile(const Work* w, const Tile* tile, int rows, WORK_MEMORY Line* lines,
                        ARRAY_MEMORY const int32_t* order) {
  multiply_by_tile(&w->job->response, w->response, tile, rows, lines, order, -1, w->spare);
}

// Steps 5 and 6.
INLINE void put_tile(const Work* w, const Tile* tile, int rows, WORK_MEMORY Line* lines,
                     ARRAY_MEMORY const int32_t* order) {
  if (w->job->output_chirped) {
    multiply_by_tile(&w->job->output_chirp, w->chirp, tile, rows, lines, order, -1, w->spare);
  }
  write_tile(&w->job->output, w->output, tile, rows, lines, order, w->scale, w->job->stream);
}

// Multiplies each line, conjugated first if `sign` is -1, by a complex value of its own.
OUTLINED void multiply_by_values(WORK_MEMORY Line* lines, int count, int width, Real sign,
                                 ARRAY_MEMORY const Real* values) {
  for (int j = 0; j < count; ++j) {
    const Complex value = repeat(values + 2 * j);
    ROLLED for (int64_t lane = 0; lane < width; lane += vector_lanes) {
      store(times(with_sign(load(lines + j, lane), sign), value), lines + j, lane);
    }
  }
}

// Bluestein's transform of the tile, in natural order.
OUTLINED void convolve_tile(const Work* w, int width, Ahead* ahead) {
  const struct Job* const job = w->job;
  multiply_by_values(w->lines, job->length, width, 1, w->tables + job->chip_chirp);
  clear_lines(w->lines + job->length, job->down.length - job->length);
  scramble(&job->down, w->tables, w->lines, width, ahead);
  multiply_by_values(w->lines, job->down.length, width, -1, w->tables + job->chip_response);
  unscramble(&job->down, w->tables, w->lines, width, ahead);
  multiply_by_values(w->lines, job->length, width, -1, w->tables + job->chip_chirp);
}

INLINE void transform_columns(const Work* w, const Tile* tile, Ahead* ahead) {
  const struct Job* const job = w->job;
  take_tile(w, tile, job->length);
  if (job->fine_factors > 0) twiddle_tile(w, tile);
  ARRAY_MEMORY const int32_t* order = w->orders;
  if (job->down.length != job->length) {
    convolve_tile(w, tile->width, ahead);
    if (job->filtered) {
      filter_tile(w, tile, job->length, w->lines, order);
      convolve_tile(w, tile->width, ahead);
    }
  } else {
    scramble(&job->down, w->tables, w->lines, tile->width, ahead);
    if (job->filtered) {
      filter_tile(w, tile, job->length, w->lines, order + job->down.order);
      unscramble(&job->down, w->tables, w->lines, tile->width, ahead);
    } else {
      order += job->down.order;
    }
  }
  put_tile(w, tile, job->length, w->lines, order);
}

INLINE Tile tile_of_row(int64_t row, int first, int columns) {
  const Tile tile = {row, first, columns, least(columns - first, line_width)};
  return tile;
}

INLINE void take_and_scramble(const Work* w, const Tile* tile, Ahead* ahead) {
  const struct Job* const job = w->job;
  const struct Stages* const stages = &job->down;
  Patch patch;
  if (!job->input_chirped && moves_tile(stages, 0, &job->input, tile, &patch)) {
    read_in_first_stage(stages, w->input, patch, w->lines, ahead);
    run_stages(stages, 1, stages->count, w->tables, false, w->lines, tile->width, ahead);
  } else {
    take_tile(w, tile, stages->length);
    scramble(stages, w->tables, w->lines, tile->width, ahead);
  }
}

OUTLINED void scramble_and_put(const Work* w, const Tile* tile, const struct Stages* stages,
                               WORK_MEMORY Line* lines, Ahead* ahead) {
  const struct Job* const job = w->job;
  ARRAY_MEMORY const int32_t* const order = w->orders + stages->order;
  const int last = stages->count - 1;
  Patch patch;
  if (last > 0 && !job->output_chirped && moves_tile(stages, last, &job->output, tile, &patch)) {
    run_stages(stages, 0, last, w->tables, false, lines, tile->width, ahead);
    const Scale scale = {w->scale, w->scale * job->output.sign};
    write_in_last_stage(stages, w->tables, w->output, patch, lines, order, scale, job->stream, ahead);
  } else {
    scramble(stages, w->tables, lines, tile->width, ahead);
    put_tile(w, tile, stages->length, lines, order);
  }
}

// A filtered row comes back from the middle the way it went there.
INLINE void transform_row(const Work* w, int64_t row, Ahead* ahead) {
  const struct Job* const job = w->job;
  const int height = job->down.length;
  const int breadth = job->across.length;
  const int pitch = (breadth + line_width - 1) / line_width * line_width;
  ARRAY_MEMORY const int32_t* const down_order = w->orders + job->down.order;
  ARRAY_MEMORY const int32_t* const across_order = w->orders + job->across.order;
  ARRAY_MEMORY const Line* twiddles = (ARRAY_MEMORY const Line*)(w->tables + job->row_twiddles);
  WORK_MEMORY Line* const middle = w->spare + chunk_lines;

  for (int c = 0; c < breadth; c += line_width, twiddles += job->tile_lines) {
    const Tile tile = tile_of_row(row, c, breadth);
    take_and_scramble(w, &tile, ahead);
    for (int k = 0; k < height; k += line_width) {
      transpose_lines(w->lines, down_order + k, least(height - k, line_width),
                      middle + k / line_width * pitch + c, 0, tile.width, true, twiddles);
    }
  }
  for (int k = 0; k < height; k += line_width) {
    const Tile tile = tile_of_row(row, k, height);
    WORK_MEMORY Line* const lines = middle + k / line_width * pitch;
    if (job->filtered) {
      scramble(&job->across, w->tables, lines, tile.width, ahead);
      filter_tile(w, &tile, breadth, lines, across_order);
      unscramble(&job->across, w->tables, lines, tile.width, ahead);
    } else {
      scramble_and_put(w, &tile, &job->across, lines, ahead);
    }
  }
  for (int c = 0; job->filtered && c < breadth; c += line_width) {
    const Tile tile = tile_of_row(row, c, breadth);
    for (int k = 0; k < height; k += line_width, twiddles += line_width) {
      transpose_lines(middle + k / line_width * pitch + c, w->orders, tile.width, w->lines + k, 0,
                      least(height - k, line_width), true, twiddles);
    }
    scramble_and_put(w, &tile, &job->down, w->lines, ahead);
  }
}

// Of up to `most` items from `item` on.
INLINE Tile tile_at(const struct Job* job, int64_t item, int most) {
  const int64_t slab = quotient(item, job->columns);
  const Tile tile = {slab, item - slab * job->columns, job->columns, capped(job->items - item, most)};
  return tile;
}

OUTLINED void run_block(const Work* work, int64_t block) {
  Work w = *work;
  const struct Job* const job = w.job;
  const bool has_rows = job->across.length > 0;
  const bool untangles = job->tangle == tangle_input;
  const int step = has_rows ? 1 : line_width;
  ARRAY_MEMORY const Real* const input = w.input;
  if (untangles) w.input = w.output;
  w.spare = w.lines + job->tile_lines;
  if (has_rows) clear_lines(w.lines + job->down.length, job->tile_lines - job->down.length);

  const int64_t first = block * job->per_block;
  for (int64_t item = first; item < first + job->per_block && item < job->items; item += step) {
    const Tile tile = tile_at(job, item, step);
    const Tile next = tile_at(job, item + step, step);
    Ahead ahead = {stream_of(untangles ? &job->spectrum : &job->input, input, next),
                   stream_of(&job->output, w.output, untangles ? next : tile), job->burst};
    for (int i = 0; untangles && i < tile.width; ++i) tangle_row(&w, input, item + i);
    if (has_rows) {
      transform_row(&w, item, &ahead);
    } else {
      transform_columns(&w, &tile, &ahead);
    }
    for (int i = 0; job->tangle == tangle_output && i < tile.width; ++i) tangle_row(&w, w.output, item + i);
  }
  if (job->stream) finish_streaming();
}
