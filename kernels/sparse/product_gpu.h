// A sparse matrix times vectors on a GPU. A block takes a tile, so all blocks have about the same work
// however the entries lie in the rows.
//
// For one vector, the threads stream the tile's entries in whole cache lines and leave the products in shared
// memory. A warp folds each long row into 32 chains, and then a thread adds up each row.
//
// For several, the tile itself goes to shared memory. Eight threads take a row and 128 bytes of each vector
// row that it names, and all 32 such teams share a long row, a chain each.

enum { thread_entries = tile_entries / tile_rows, pack_values = 16 / sizeof(Real), batch_entries = 4 };

// The matrix is read once, and should not push the vectors out of the cache.
#ifdef __CUDACC__
#define READ_ONCE(place) __ldcs(&(place))
#else
#define READ_ONCE(place) (place)
#endif

// A row's entries within its tile. Every thread beyond the rows has none.
struct Span {
  int begin;
  int end;
};

INLINE struct Span own_span(struct Tile tile, GLOBAL const int32_t* offsets) {
  struct Span span = {0, tile.rows == 0 && THREAD_INDEX == 0 ? tile.entries : 0};
  if ((int)THREAD_INDEX < tile.rows) {
    span.begin = offsets[tile.row + THREAD_INDEX] - tile.entry;
    span.end = offsets[tile.row + THREAD_INDEX + 1] - tile.entry;
  }
  return span;
}

INLINE bool is_long(struct Span span) { return span.end - span.begin > row_chains; }

// Each 32nd entry lies in one row. That row writes there its own number if it is long and the entry is its
// first such, and else -1. So the long rows are listed with no atomics and nothing to clear.
INLINE void list_long_row(struct Span span, SHARED int* long_rows) {
  int mark = is_long(span) ? (int)THREAD_INDEX : -1;
  for (int slot = (span.begin + row_chains - 1) / row_chains; slot * row_chains < span.end; ++slot, mark = -1)
    long_rows[slot] = mark;
}

INLINE Real sum_in_order(SHARED const Real* terms, int count, int step) {
  Real sum = 0;
  for (int i = 0; i < count; ++i) sum += terms[i * step];
  return sum;
}

struct VectorRoom {
  Real products[tile_entries];
  struct Span spans[tile_rows];
  int long_rows[tile_entries / row_chains];
};

INLINE void multiply_vector(PRODUCT_PARAMETERS(Real), SHARED struct VectorRoom* room) {
  const struct Tile tile = tiles[BLOCK_INDEX];
  const int thread = THREAD_INDEX;
  int places[thread_entries];
  Real factors[thread_entries];
  UNROLL for (int k = 0; k < thread_entries; ++k) {
    const int entry = thread + k * tile_rows;
    places[k] = entry < tile.entries ? READ_ONCE((columns + tile.entry)[entry]) : 0;
    factors[k] = entry < tile.entries ? READ_ONCE((values + tile.entry)[entry]) : 0;
  }
  const struct Span span = own_span(tile, offsets);
  Real elements[thread_entries];
  UNROLL for (int k = 0; k < thread_entries; ++k) {
    elements[k] = thread + k * tile_rows < tile.entries ? x[job.x.first + places[k] * job.x.row_step] : 0;
  }
  UNROLL for (int k = 0; k < thread_entries; ++k) room->products[thread + k * tile_rows] =
      factors[k] * elements[k];
  if (is_long(span)) room->spans[thread] = span;
  if (tile.has_long_row) list_long_row(span, room->long_rows);
  SYNC_BLOCK();

  for (int slot = thread / row_chains; tile.has_long_row && slot * row_chains < tile.entries;
       slot += tile_rows / row_chains) {
    if (room->long_rows[slot] < 0) continue;
    const struct Span row = room->spans[room->long_rows[slot]];
    const int first = row.begin + thread % row_chains;
    room->products[first] =
        sum_in_order(room->products + first, (row.end - first + row_chains - 1) / row_chains, row_chains);
  }
  SYNC_BLOCK();

  if (thread >= tile.rows && thread > 0) return;
  const Real sum = sum_in_order(room->products + span.begin, min(span.end - span.begin, (int)row_chains), 1);
  store_sum(&job, tile, thread, 0, sum, y, piece_sums);
}

typedef struct __attribute__((aligned(16))) {
  Real at[pack_values];
} Pack;

struct PanelRoom {
  Pack chains[row_chains][panel_lanes];
  Real values[tile_entries];
  int columns[tile_entries];
  struct Span spans[tile_rows];
  int long_rows[tile_entries / row_chains];
};

// A thread's vectors are adjacent if they can move as a pack, and else interleaved with its team's.
INLINE int64_t own_vector(const struct ProductJob* job, int64_t panel, int i) {
  const int lane = THREAD_INDEX % panel_lanes;
  return panel * panel_lanes * pack_values +
         (job->is_packed ? lane * pack_values + i : lane + i * panel_lanes);
}

INLINE Pack load_pack(const struct ProductJob* job, int64_t panel, GLOBAL const Real* row) {
  if (job->is_packed) return *(GLOBAL const Pack*)(row + own_vector(job, panel, 0));
  Pack pack;
  UNROLL for (int i = 0; i < pack_values; ++i) {
    pack.at[i] =
        own_vector(job, panel, i) < job->vectors ? row[own_vector(job, panel, i) * job->x.vector_step] : 0;
  }
  return pack;
}

// Adds the products of the entries from `first` on, `step` apart, a few loads at a time.
INLINE Pack chain_of_packs(const struct ProductJob* job, SHARED const struct PanelRoom* room, int64_t panel,
                           int first, int end, int step, GLOBAL const Real* x) {
  Pack sums = {{0}};
  if (own_vector(job, panel, 0) >= job->vectors) return sums;
  for (; first < end; first += batch_entries * step) {
    Pack packs[batch_entries];
    UNROLL for (int k = 0; k < batch_entries; ++k) {
      if (first + k * step < end)
        packs[k] =
            load_pack(job, panel, x + job->x.first + room->columns[first + k * step] * job->x.row_step);
    }
    UNROLL for (int k = 0; k < batch_entries; ++k) {
      if (first + k * step >= end) break;
      UNROLL for (int i = 0; i < pack_values; ++i) sums.at[i] +=
          room->values[first + k * step] * packs[k].at[i];
    }
  }
  return sums;
}

INLINE void store_pack(const struct ProductJob* job, struct Tile tile, int row, int64_t panel, Pack sums,
                       GLOBAL Real* y, GLOBAL Real* piece_sums) {
  if (own_vector(job, panel, 0) >= job->vectors) return;
  if (job->is_packed && tile.rows > 0 && real_of_bits(job->beta) == 0) {
    UNROLL for (int i = 0; i < pack_values; ++i) sums.at[i] *= real_of_bits(job->alpha);
    *(GLOBAL Pack*)(y + job->y.first + (tile.row + row) * job->y.row_step + own_vector(job, panel, 0)) = sums;
    return;
  }
  UNROLL for (int i = 0; i < pack_values; ++i) {
    if (own_vector(job, panel, i) < job->vectors)
      store_sum(job, tile, row, own_vector(job, panel, i), sums.at[i], y, piece_sums);
  }
}

INLINE void multiply_panel(PRODUCT_PARAMETERS(Real), SHARED struct PanelRoom* room) {
  const struct Tile tile = tiles[(uint32_t)BLOCK_INDEX % (uint32_t)job.tiles];
  const int64_t panel = (uint32_t)BLOCK_INDEX / (uint32_t)job.tiles;
  const int team = THREAD_INDEX / panel_lanes;
  UNROLL for (int k = 0; k < thread_entries; ++k) {
    const int entry = THREAD_INDEX + k * tile_rows;
    room->columns[entry] = entry < tile.entries ? READ_ONCE((columns + tile.entry)[entry]) : 0;
    room->values[entry] = entry < tile.entries ? READ_ONCE((values + tile.entry)[entry]) : 0;
  }
  const struct Span own = own_span(tile, offsets);
  room->spans[THREAD_INDEX] = own;
  if (tile.has_long_row) list_long_row(own, room->long_rows);
  SYNC_BLOCK();

  for (int row = team; row < max(tile.rows, 1); row += row_chains) {
    const struct Span span = room->spans[row];
    if (!is_long(span))
      store_pack(&job, tile, row, panel, chain_of_packs(&job, room, panel, span.begin, span.end, 1, x), y,
                 piece_sums);
  }
  for (int slot = 0; tile.has_long_row && slot * row_chains < tile.entries; ++slot) {
    const int row = room->long_rows[slot];
    if (row < 0) continue;
    const struct Span span = room->spans[row];
    room->chains[team][THREAD_INDEX % panel_lanes] =
        chain_of_packs(&job, room, panel, span.begin + team, span.end, row_chains, x);
    SYNC_BLOCK();
    if (team == 0) {
      Pack sums;
      UNROLL for (int i = 0; i < pack_values; ++i) sums.at[i] =
          sum_in_order(&room->chains[0][THREAD_INDEX].at[i], row_chains, panel_lanes * pack_values);
      store_pack(&job, tile, row, panel, sums, y, piece_sums);
    }
    SYNC_BLOCK();
  }
}

// A block of 32 threads adds the pieces of one huge row and one vector.
INLINE void join_pieces(JOIN_PARAMETERS(Real), SHARED Real* chains) {
  const struct HugeRow huge = huge_rows[BLOCK_INDEX / job.vectors];
  const int64_t vector = BLOCK_INDEX % job.vectors;
  chains[THREAD_INDEX] = chain_of_pieces(&job, huge, vector, THREAD_INDEX, piece_sums);
  SYNC_BLOCK();
  if (THREAD_INDEX == 0) store_result(&job, sum_in_order(chains, row_chains, 1), huge.row, vector, y);
}
