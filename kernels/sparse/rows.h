// What every version does with one row.

INLINE void store_result(const struct ProductJob* job, Real sum, int64_t row, int64_t vector,
                         GLOBAL Real* y) {
  GLOBAL Real* place = y + job->y.first + row * job->y.row_step + vector * job->y.vector_step;
  const Real beta = real_of_bits(job->beta);
  const Real scaled = real_of_bits(job->alpha) * sum;
  *place = beta == 0 ? scaled : scaled + beta * *place;
}

INLINE void store_sum(const struct ProductJob* job, struct Tile tile, int row, int64_t vector, Real sum,
                      GLOBAL Real* y, GLOBAL Real* piece_sums) {
  if (tile.rows == 0) {
    piece_sums[tile.row * job->vectors + vector] = sum;
  } else {
    store_result(job, sum, tile.row + row, vector, y);
  }
}

// One chain of a huge row's pieces.
INLINE Real chain_of_pieces(const struct ProductJob* job, struct HugeRow huge, int64_t vector, int chain,
                            GLOBAL const Real* piece_sums) {
  Real sum = 0;
  for (int piece = chain; piece < huge.pieces; piece += row_chains)
    sum += piece_sums[(huge.piece + piece) * job->vectors + vector];
  return sum;
}

// All rows that this one needs are solved.
INLINE void solve_place(LEVELS_PARAMETERS(Real), int64_t place) {
  (void)level_starts;
  const int row = rows[place];
  Real rest = b[job.b.first + row * job.b.row_step];
  for (int entry = offsets[place]; entry < offsets[place + 1]; ++entry)
    rest -= values[entry] * solved[sources[entry]];
  if (job.has_diagonal) rest /= diagonal[place];
  solved[place] = rest;
  x[job.x.first + row * job.x.row_step] = rest;
}
