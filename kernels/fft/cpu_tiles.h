// How a tile, which is up to a line's width of columns, gets from a Sheet into lines and back.
//
// Columns that lie side by side move a vector at a time, and contiguous columns by transposing squares. Where
// the vectors do not come out even, the last overlaps its neighbour. What is narrower than a vector moves
// under a mask where the CPU has those. Else it goes value by value, as does what is strided both ways.

// Neighbouring columns of a tile, from `lane` on. They are either neighbouring points or neighbouring lanes.
typedef struct {
  int64_t offset;  // Of point 0 of the first column's lane.
  int64_t point;   // Where the first column starts.
  int lane, width;
} Strip;

typedef struct {
  int64_t slab, column;
  int64_t columns;  // Of a slab. A tile goes on into the next.
  int width;
} Tile;

INLINE int64_t quotient(int64_t a, int64_t b) { return a < b ? 0 : b == 1 ? a : a / b; }

// Returns how many strips there are.
OUTLINED int cut_strips(const struct Sheet* sheet, const Tile* tile, Strip* strips) {
  const struct Sheet s = *sheet;
  const int64_t points = quotient(tile->column, s.lanes);
  const int64_t runs = quotient(points, s.down);
  int64_t slab = s.offset + tile->slab * s.slab_stride;
  int64_t left = tile->columns - tile->column;
  int64_t run = runs * s.jump;
  int64_t point = points - runs * s.down;
  int64_t lane = tile->column - points * s.lanes;
  int count = 0;
  for (int taken = 0; taken < tile->width; ++count) {
    const int width =
        capped(left, capped(s.lanes > 1 ? s.lanes - lane : s.down - point, tile->width - taken));
    const Strip strip = {slab + lane * s.lane_stride, run + point, taken, width};
    strips[count] = strip;
    taken += width;
    left -= width;
    lane = 0;
    point += s.lanes > 1 ? 1 : width;
    if (left == 0) {
      slab += s.slab_stride;
      left = tile->columns;
      run = point = 0;
    } else if (point == s.down) {
      run += s.jump;
      point = 0;
    }
  }
  return count;
}

// A rectangle of a strip in which all values are found the same way.
typedef struct {
  int64_t offset, down, across;
  int rows, width, lane;
  int parts;  // How many real numbers a value has in memory: 2, 1, or 0 if it is not there.
  int sign;
} Patch;

// The patch that starts `skipped` columns into line `line` of a strip, and has at most `rows` lines.
INLINE Patch patch_at(const struct Sheet* s, const Strip* strip, int line, int skipped, int rows) {
  const int along_points = s->lanes == 1;
  const int64_t point = strip->point + line * s->down + along_points * skipped;
  int64_t stride = s->point_stride;
  int64_t origin = strip->offset + (1 - along_points) * skipped * s->lane_stride;
  int64_t end = s->count;
  int parts = s->form == form_real ? 1 : 2;
  int sign = s->sign;
  if (point >= s->count) {
    end = point + rows * s->down + line_width;
    parts = 0;
  } else if (s->form == form_hermitian) {
    if (point == 0 || 2 * point == s->count) {
      end = point + 1;
      parts = 1;
    } else if (2 * point < s->count) {
      end = (s->count + 1) / 2;
    } else {
      origin += s->count * stride;
      stride = -stride;
      sign = -sign;
    }
  }
  const int width = along_points ? capped(end - point, strip->width - skipped) : strip->width;
  const int64_t room = end - 1 - point - along_points * (width - 1);
  if (width < strip->width) {
    rows = 1;
  } else if (room < (rows - 1) * s->down) {
    rows = (int)(room / s->down) + 1;
  }
  const Patch patch = {origin + point * stride,
                       s->down * stride,
                       along_points ? stride : s->lane_stride,
                       rows,
                       width,
                       strip->lane + skipped,
                       parts,
                       sign};
  return patch;
}

// Whole lines of neighbouring complex values, as most are.
INLINE bool is_dense(Patch p) { return p.parts == 2 && p.across == 2 && p.width == line_width; }

// Whether a dense patch may be streamed.
INLINE bool fills_cache_lines(ARRAY_MEMORY const Real* data, Patch p) {
  return (size_t)(data + p.offset) % line_bytes == 0 && p.down % line_width == 0;
}

#define EACH_VECTOR(lane) UNROLLED for (int lane = 0; lane < line_width; lane += vector_lanes)

// Runs the statement for each line `j`, whose values are at `place`, and each vector's first `lane` in it.
#define FOR_EACH_VECTOR(p, place, ...)                                                        \
  for (int j = 0; j < (p).rows; ++j, (place) += (p).down) {                                   \
    ROLLED for (int64_t next = 0; next < (p).width; next += vector_lanes) {                   \
      const int64_t lane = next < (p).width - vector_lanes ? next : (p).width - vector_lanes; \
      __VA_ARGS__;                                                                            \
    }                                                                                         \
  }

// Runs the statement for each line `j` and column `i`. Many columns go line by line, since the lines of one
// may all fall in the same set of the cache.
#define FOR_EACH_VALUE(p, ...)                               \
  if ((p).width > 3) {                                       \
    for (int j = 0; j < (p).rows; ++j) {                     \
      ROLLED for (int i = 0; i < (p).width; ++i) __VA_ARGS__ \
    }                                                        \
  } else {                                                   \
    for (int i = 0; i < (p).width; ++i) {                    \
      ROLLED for (int j = 0; j < (p).rows; ++j) __VA_ARGS__  \
    }                                                        \
  }

#ifdef HAS_MASKS
// Neighbouring values that are fewer than a vector, but too many to move one by one.
INLINE bool is_narrow(Patch p) { return p.width > 2 && p.width < vector_lanes && p.across == p.parts; }

// How many real numbers of a narrow patch's line lie beyond one vector's worth.
INLINE int overhang_of(Patch p) { return p.parts * p.width - least(p.parts * p.width, vector_lanes); }

INLINE void read_narrow(const Real* place, Patch p, Line* lines) {
  for (int j = 0; j < p.rows; ++j, place += p.down) {
    const Vector low = load_first(place, p.parts * p.width);
    const Vector high = load_first(place + vector_lanes, overhang_of(p));
    const Complex z = p.parts == 1
                          ? complex_of(low, high)
                          : with_sign(complex_of(even_lanes(low, high), odd_lanes(low, high)), (Real)p.sign);
    store_first(z.re, lines[j].re + p.lane, p.width);
    store_first(z.im, lines[j].im + p.lane, p.width);
  }
}
#endif

INLINE void read_patch(ARRAY_MEMORY const Real* data, Patch p, WORK_MEMORY Line* lines) {
  const Real sign = (Real)p.sign;
  const Vector zero = splat(0);
  const bool wide = p.width >= vector_lanes;
  ARRAY_MEMORY const Real* place = p.parts == 0 ? data : data + p.offset;
  if (p.parts == 0) p.down = 0;
#ifdef HAS_MASKS
  if (p.parts > 0 && is_narrow(p)) return read_narrow(place, p, lines);
#endif
  if (is_dense(p)) {
    for (int j = 0; j < p.rows; ++j, place += p.down) {
      if (j + rows_ahead < p.rows) fetch_line(place + rows_ahead * p.down);
      EACH_VECTOR(lane) { store(with_sign(load_pairs(place + 2 * lane), sign), lines + j, lane); }
    }
  } else if (wide && p.parts == 0) {
    FOR_EACH_VECTOR(p, place, store(complex_of(zero, zero), lines + j, p.lane + lane))
  } else if (wide && p.parts == 1 && p.across == 1) {
    FOR_EACH_VECTOR(p, place, store(complex_of(load_array(place + lane), zero), lines + j, p.lane + lane))
  } else if (wide && p.parts == 2 && p.across == 2) {
    FOR_EACH_VECTOR(p, place, store(with_sign(load_pairs(place + 2 * lane), sign), lines + j, p.lane + lane))
  } else if (wide && p.parts == 2 && p.across == -2) {
    FOR_EACH_VECTOR(p, place,
                    store(with_sign(backwards(load_pairs(place - 2 * (lane + vector_lanes - 1))), sign),
                          lines + j, p.lane + lane))
  } else if (wide && p.parts == 2 && p.across == 0) {
    FOR_EACH_VECTOR(p, place, store(with_sign(repeat(place), sign), lines + j, p.lane + lane))
  } else {
    FOR_EACH_VALUE(p, {
      lines[j].re[p.lane + i] = p.parts > 0 ? place[j * p.down + i * p.across] : 0;
      lines[j].im[p.lane + i] = p.parts > 1 ? place[j * p.down + i * p.across + 1] * sign : 0;
    })
  }
}

#ifdef HAS_MASKS
INLINE void write_narrow(Real* place, Patch p, const Line* lines, const int32_t* order, Scale scale) {
  for (int j = 0; j < p.rows; ++j, place += p.down) {
    const Line* const line = lines + order[j];
    Complex z = complex_of(load_first(line->re + p.lane, p.width), load_first(line->im + p.lane, p.width));
    z = p.parts == 1 ? scaled(z, scale) : interleaved(scaled(z, scale));
    store_first(z.re, place, p.parts * p.width);
    store_first(z.im, place + vector_lanes, overhang_of(p));
  }
}
#endif

INLINE void write_patch(ARRAY_MEMORY Real* data, Patch p, WORK_MEMORY const Line* lines,
                        ARRAY_MEMORY const int32_t* order, Scale scale, bool stream) {
  if (p.parts == 0) return;
  const bool wide = p.width >= vector_lanes;
  ARRAY_MEMORY Real* place = data + p.offset;
#ifdef HAS_MASKS
  if (is_narrow(p)) return write_narrow(place, p, lines, order, scale);
#endif
  if (is_dense(p)) {
    stream = stream && fills_cache_lines(data, p);
    for (int j = 0; j < p.rows; ++j, place += p.down) {
      WORK_MEMORY const Line* const line = lines + order[j];
      EACH_VECTOR(lane) { store_pairs(scaled(load(line, lane), scale), place + 2 * lane, stream); }
    }
  } else if (wide && p.parts == 1 && p.across == 1) {
    FOR_EACH_VECTOR(p, place,
                    store_array(scaled(load(lines + order[j], p.lane + lane), scale).re, place + lane, false))
  } else if (wide && p.parts == 2 && p.across == 2) {
    FOR_EACH_VECTOR(
        p, place, store_pairs(scaled(load(lines + order[j], p.lane + lane), scale), place + 2 * lane, false))
  } else {
    FOR_EACH_VALUE(p, {
      WORK_MEMORY const Line* const line = lines + order[j];
      place[j * p.down + i * p.across] = line->re[p.lane + i] * scale.re;
      if (p.parts > 1) place[j * p.down + i * p.across + 1] = line->im[p.lane + i] * scale.im + 0;
    })
  }
}
#undef FOR_EACH_VECTOR
#undef FOR_EACH_VALUE

// A vector's worth of contiguous columns. Transposing their real numbers also parts the real from the
// imaginary.
typedef struct {
  int64_t starts[vector_lanes];
  int parts;  // As in Patch.
  int step;   // The points in a vector.
  int rows;   // 0 if the columns do not make a bundle.
} Bundle;

// The bundle of at most `rows` lines from `first` on, in the first of `count` strips.
INLINE void find_bundle(const struct Sheet* s, const Strip* strips, int count, int first, int rows,
                        Bundle* bundle) {
  bundle->parts = s->form == form_real ? 1 : 2;
  bundle->step = s->form == form_real ? vector_lanes : vector_lanes / 2;
  bundle->rows = 0;
  if (vector_lanes == 1 || count < vector_lanes || s->down > 1 || s->lanes > 1 || s->form == form_hermitian ||
      s->point_stride != bundle->parts) {
    return;
  }
  for (int i = 0; i < vector_lanes; ++i) {
    bundle->starts[i] = strips[i].offset + (strips[i].point + first) * bundle->parts;
    const int64_t there = s->count - strips[i].point - first;
    rows = there > 0 ? capped(there, rows) : 0;
  }
  if (rows >= bundle->step) bundle->rows = rows;
}

INLINE void read_bundle(ARRAY_MEMORY const Real* data, const Bundle* b, Real sign, WORK_MEMORY Line* lines,
                        int lane) {
  for (int next = 0; next < b->rows; next += b->step) {
    const int j = least(next, b->rows - b->step);
    Vector v[vector_lanes];
    UNROLLED for (int i = 0; i < vector_lanes; ++i) v[i] = load_array(data + b->starts[i] + j * b->parts);
    transpose(v);
    if (b->parts == 1) {
      UNROLLED for (int i = 0; i < vector_lanes; ++i) store(complex_of(v[i], splat(0)), lines + j + i, lane);
    } else {
      UNROLLED for (int i = 0; i < vector_lanes / 2; ++i) {
        store(with_sign(complex_of(v[2 * i], v[2 * i + 1]), sign), lines + j + i, lane);
      }
    }
  }
}

INLINE void write_bundle(ARRAY_MEMORY Real* data, const Bundle* b, WORK_MEMORY const Line* lines,
                         ARRAY_MEMORY const int32_t* order, int lane, Scale scale) {
  for (int next = 0; next < b->rows; next += b->step) {
    const int j = least(next, b->rows - b->step);
    Vector v[vector_lanes];
    if (b->parts == 1) {
      UNROLLED for (int i = 0; i < vector_lanes; ++i) v[i] =
          scaled(load(lines + order[j + i], lane), scale).re;
    } else {
      UNROLLED for (int i = 0; i < vector_lanes; ++i) {
        const Complex z = scaled(load(lines + order[j + i / 2], lane), scale);
        v[i] = i % 2 == 0 ? z.re : z.im;
      }
    }
    transpose(v);
    UNROLLED for (int i = 0; i < vector_lanes; ++i)
        store_array(v[i], data + b->starts[i] + j * b->parts, false);
  }
}

// Moves a tile's lines from `first` on, `rows` of them: by BUNDLE where it can, and the rest by PATCH, whose
// first line is `j` of those.
#define WALK_STRIPS(BUNDLE, PATCH)                                                     \
  for (int i = 0; i < count;) {                                                        \
    Bundle bundle;                                                                     \
    find_bundle(sheet, strips + i, count - i, first, rows, &bundle);                   \
    BUNDLE;                                                                            \
    for (const int end = i + (bundle.rows > 0 ? vector_lanes : 1); i < end; ++i) {     \
      for (int j = bundle.rows, skipped = 0; j < rows;) {                              \
        const Patch patch = patch_at(sheet, strips + i, first + j, skipped, rows - j); \
        PATCH;                                                                         \
        skipped += patch.width;                                                        \
        if (skipped < strips[i].width) continue;                                       \
        skipped = 0;                                                                   \
        j += patch.rows;                                                               \
      }                                                                                \
    }                                                                                  \
  }

OUTLINED void read_strips(const struct Sheet* sheet, ARRAY_MEMORY const Real* data, const Strip* strips,
                          int count, int first, int rows, WORK_MEMORY Line* lines){
    WALK_STRIPS(read_bundle(data, &bundle, sheet -> sign, lines, strips[i].lane),
                read_patch(data, patch, lines + j))}

INLINE void read_tile(const struct Sheet* sheet, ARRAY_MEMORY const Real* data, const Tile* tile, int rows,
                      WORK_MEMORY Line* lines) {
  Strip strips[line_width];
  const int count = cut_strips(sheet, tile, strips);
  // Lanes that are computed along with the others must hold nothing that is slow to compute with.
  if (tile->width % vector_lanes != 0) clear_lines(lines, rows);
  read_strips(sheet, data, strips, count, 0, rows, lines);
}

// Line j of the tile is lines[order[j]].
OUTLINED void write_tile(const struct Sheet* sheet, ARRAY_MEMORY Real* data, const Tile* tile, int rows,
                         WORK_MEMORY const Line* lines, ARRAY_MEMORY const int32_t* order, Real factor,
                         bool stream) {
  Strip strips[line_width];
  const int count = cut_strips(sheet, tile, strips);
  const int first = 0;
  const Scale scale = {factor, factor * sheet->sign};
  WALK_STRIPS(write_bundle(data, &bundle, lines, order, strips[i].lane, scale),
              write_patch(data, patch, lines, order + j, scale, stream))
}
#undef WALK_STRIPS

// Multiplies each lines[order[j]], conjugated first if `sign` is -1, by line j of a tile. `spare` is a chunk.
OUTLINED void multiply_by_tile(const struct Sheet* sheet, ARRAY_MEMORY const Real* data, const Tile* tile,
                               int rows, WORK_MEMORY Line* lines, ARRAY_MEMORY const int32_t* order,
                               Real sign, WORK_MEMORY Line* spare) {
  Strip strips[line_width];
  const int count = cut_strips(sheet, tile, strips);
  const int width = tile->width;
  // Beyond the sheet's count, a line is 0 or is never written.
  if (count == 1)
    rows = capped(quotient(sheet->count - strips[0].point + sheet->down - 1, sheet->down), rows);
  if (width % vector_lanes != 0) clear_lines(spare, chunk_lines);
  int first = 0;
  const Patch patch = patch_at(sheet, strips, 0, 0, rows);
  if (is_dense(patch)) {
    ARRAY_MEMORY const Real* place = data + patch.offset;
    for (; first < patch.rows; ++first, place += patch.down) {
      WORK_MEMORY Line* const line = lines + order[first];
      if (first + rows_ahead < patch.rows) fetch_line(place + rows_ahead * patch.down);
      EACH_VECTOR(lane) {
        const Complex factor = with_sign(load_pairs(place + 2 * lane), (Real)patch.sign);
        store(times(with_sign(load(line, lane), sign), factor), line, lane);
      }
    }
  }
  for (; first < rows; first += chunk_lines) {
    const int chunk = least(rows - first, chunk_lines);
    read_strips(sheet, data, strips, count, first, chunk, spare);
    for (int j = 0; j < chunk; ++j) {
      WORK_MEMORY Line* const line = lines + order[first + j];
      ROLLED for (int64_t lane = 0; lane < width; lane += vector_lanes) {
        store(times(with_sign(load(line, lane), sign), load(spare + j, lane)), line, lane);
      }
    }
  }
}

#undef EACH_VECTOR

// The memory of a tile or a row, to be asked for ahead of its use.
INLINE Stream stream_of(const struct Sheet* sheet, ARRAY_MEMORY const Real* data, Tile tile) {
  Stream stream = {data, sheet->fetch_step, tile.width > 0 ? sheet->fetched : 0};
  if (stream.left > 0) {
    Strip strip;
    tile.width = 1;
    cut_strips(sheet, &tile, &strip);
    stream.place += strip.offset + strip.point * sheet->point_stride;
  }
  return stream;
}
