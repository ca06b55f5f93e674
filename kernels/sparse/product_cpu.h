// The sparse kernels on a CPU. A task takes a run of tiles, so all tasks have about the same work however the
// entries lie in the rows. Several vectors go through a tile in panels, whose sums stay in registers while
// the tile stays in the first-level cache.

enum { widest_panel = 16 };

// `width` is a constant. The vectors of a panel are adjacent.
INLINE void chain_of_panels(GLOBAL const int32_t* columns, GLOBAL const Real* values, int64_t first,
                            int64_t end, int step, GLOBAL const Real* x, int64_t row_step, int width,
                            Real* sums) {
  UNROLL for (int i = 0; i < widest_panel; ++i) sums[i] = 0;
  for (int64_t entry = first; entry < end; entry += step) {
    GLOBAL const Real* panel = x + columns[entry] * row_step;
    const Real value = values[entry];
    UNROLL for (int i = 0; i < widest_panel; ++i) {
      if (i < width) sums[i] += value * panel[i];
    }
  }
}

INLINE void multiply_tile(PRODUCT_PARAMETERS(Real), int number, int64_t vector, int width, int64_t row_step) {
  const struct Tile tile = tiles[number];
  x += job.x.first + vector * job.x.vector_step;
  int64_t end = tile.entry;
  for (int row = 0; row < tile.rows || row == 0; ++row) {
    const int64_t begin = end;
    end = tile.rows == 0 ? begin + tile.entries : offsets[tile.row + row + 1];
    Real sums[widest_panel];
    chain_of_panels(columns, values, begin, end - begin <= row_chains ? end : begin, 1, x, row_step, width,
                    sums);
    for (int chain = 0; end - begin > row_chains && chain < row_chains; ++chain) {
      Real of_chain[widest_panel];
      chain_of_panels(columns, values, begin + chain, end, row_chains, x, row_step, width, of_chain);
      UNROLL for (int i = 0; i < widest_panel; ++i) sums[i] += of_chain[i];
    }
    UNROLL for (int i = 0; i < widest_panel; ++i) {
      if (i < width) store_sum(&job, tile, row, vector + i, sums[i], y, piece_sums);
    }
  }
}

// The usual case, with nothing to decide within a row: one dense vector, and no long row.
INLINE void multiply_short_rows(PRODUCT_PARAMETERS(Real), struct Tile tile, int64_t vector) {
  (void)tiles;
  (void)piece_sums;
  x += job.x.first + vector * job.x.vector_step;
  int64_t entry = tile.entry;
  for (int row = tile.row; row < tile.row + tile.rows; ++row) {
    Real sum = 0;
    for (const int64_t end = offsets[row + 1]; entry < end; ++entry) sum += values[entry] * x[columns[entry]];
    store_result(&job, sum, row, vector, y);
  }
}

INLINE void multiply_tiles(PRODUCT_PARAMETERS(Real), int64_t task, int64_t tasks) {
  const bool are_adjacent = job.x.vector_step == 1;
  for (int tile = (int)(task * job.tiles / tasks); tile < (task + 1) * job.tiles / tasks; ++tile) {
    int64_t vector = 0;
    for (; are_adjacent && vector + widest_panel <= job.vectors; vector += widest_panel) {
      multiply_tile(PRODUCT_ARGUMENTS, tile, vector, widest_panel, job.x.row_step);
    }
    for (; are_adjacent && vector + 4 <= job.vectors; vector += 4)
      multiply_tile(PRODUCT_ARGUMENTS, tile, vector, 4, job.x.row_step);
    for (; job.x.row_step == 1 && tiles[tile].rows > 0 && !tiles[tile].has_long_row && vector < job.vectors;
         ++vector)
      multiply_short_rows(PRODUCT_ARGUMENTS, tiles[tile], vector);
    for (; vector < job.vectors; ++vector) multiply_tile(PRODUCT_ARGUMENTS, tile, vector, 1, job.x.row_step);
  }
}

INLINE void join_pieces(JOIN_PARAMETERS(Real), int64_t task) {
  const struct HugeRow huge = huge_rows[task / job.vectors];
  Real sum = 0;
  for (int chain = 0; chain < row_chains; ++chain)
    sum += chain_of_pieces(&job, huge, task % job.vectors, chain, piece_sums);
  store_result(&job, sum, huge.row, task % job.vectors, y);
}

// Tasks share one wide level, or one task goes through a run of thin ones.
INLINE void solve_levels(LEVELS_PARAMETERS(Real), int64_t task, int64_t tasks) {
  const int64_t first = level_starts[job.level];
  const int64_t count = level_starts[job.level + job.levels] - first;
  const int64_t end = first + (task + 1) * count / tasks;
  for (int64_t place = first + task * count / tasks; place < end; ++place)
    solve_place(LEVELS_ARGUMENTS, place);
}
