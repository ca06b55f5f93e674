// Matmul for any vendor's GPU.
//
// A work-group owns a tile of C, ROWS by COLUMNS, and each work-item keeps a patch of that tile in registers.
// The group walks along k DEPTH steps at a time: both operands' panels for those steps lie in local memory
// with k outermost, so that one step is an outer product of two short vectors, each read 16 bytes at a time.
// The next panels travel from global memory while these are multiplied, and the next step's vectors travel
// from local memory during this step.
//
// Defined by the host: ROWS, COLUMNS, DEPTH, PATCH_ROWS, PATCH_COLUMNS, A_ROW_MAJOR, B_ROW_MAJOR.

#define THREADS (ROWS / PATCH_ROWS * (COLUMNS / PATCH_COLUMNS))
// Every 32 work-items form a grid of this shape, and a patch is made of 4x4 squares spaced a grid apart, so
// that their reads of local memory are adjacent. Nothing depends on their running in step.
#define LANE_COLUMNS (COLUMNS / PATCH_COLUMNS < 8 ? COLUMNS / PATCH_COLUMNS : 8)
#define LANE_ROWS (32 / LANE_COLUMNS)
#define GRIDS_ACROSS (COLUMNS / (LANE_COLUMNS * PATCH_COLUMNS))
// Where a step begins in a panel. A gap after every fourth one spreads a transposing store over the banks.
#define STEP_AT(step, width) ((step) * (width) + (step) / 4 * (128 / DEPTH))
// How many fours of a panel each work-item moves.
#define QUADS(width) ((width) * DEPTH / 4 / THREADS)

// One work-item's share of moving an operand's panels from global memory, through registers, to local memory.
typedef struct {
  int width;
  bool k_is_adjacent;
  uint line;
  uint element;
  int lines_apart;
  int valid_width;
  bool whole;
  long stride;
  __global const Element* source;
} Mover;

// The tile starts at row or column `first`, of `extent`.
INLINE Mover make_mover(int width, bool k_is_adjacent, __global const Element* matrices,
                        struct MatmulLines lines, struct MatmulShare share, long first, long extent) {
  const uint quads_a_line = (k_is_adjacent ? DEPTH : width) / 4;
  Mover mover;
  mover.width = width;
  mover.k_is_adjacent = k_is_adjacent;
  mover.line = (uint)get_local_id(0) / quads_a_line;
  mover.element = (uint)get_local_id(0) % quads_a_line * 4;
  mover.lines_apart = THREADS / quads_a_line;
  mover.valid_width = min(extent - first, (long)width);
  mover.whole = lines.aligned && mover.valid_width == width;
  mover.stride = lines.stride;
  mover.source = matrices + matmul_origin(lines, k_is_adjacent, share, first) + mover.line * lines.stride +
                 mover.element;
  return mover;
}

// Reads the next panel, with `zero` for whatever is outside the matrix.
INLINE void fetch(Mover* mover, Element4* held, long steps_left, Element zero) {
  const long apart = mover->lines_apart * mover->stride;
  if (mover->whole && steps_left >= DEPTH) {
#pragma unroll
    for (int i = 0; i < QUADS(mover->width); ++i)
      held[i] = *(__global const AlignedElement4*)(mover->source + i * apart);
  } else {
    const int depth = min(steps_left, (long)DEPTH);
    const int lines = mover->k_is_adjacent ? mover->valid_width : depth;
    const int elements = mover->k_is_adjacent ? depth : mover->valid_width;
#pragma unroll
    for (int i = 0; i < QUADS(mover->width); ++i) {
      const int count =
          (int)mover->line + i * mover->lines_apart < lines ? elements - (int)mover->element : 0;
      __global const Element* quad = mover->source + i * apart;
      held[i] = (Element4)(count > 0 ? quad[0] : zero, count > 1 ? quad[1] : zero, count > 2 ? quad[2] : zero,
                           count > 3 ? quad[3] : zero);
    }
  }
  mover->source += mover->k_is_adjacent ? DEPTH : DEPTH * mover->stride;
}

INLINE void store(const Mover* mover, const Element4* held, __local Sum* panel) {
  const int width = mover->width;
#pragma unroll
  for (int i = 0; i < QUADS(width); ++i) {
    const Sum4 quad = widen_quad(held[i]);
    const int further = i * mover->lines_apart;
    if (mover->k_is_adjacent) {
      __local Sum* column = panel + STEP_AT(mover->element, width) + mover->line + further;
      column[0] = quad.x;
      column[width] = quad.y;
      column[2 * width] = quad.z;
      column[3 * width] = quad.w;
    } else {
      *(__local Sum4*)(panel + STEP_AT(mover->line, width) + mover->element + STEP_AT(further, width)) = quad;
    }
  }
}

// Reads `count` values, in fours that lie `spacing` apart.
INLINE void read_vector(Sum* vector, int count, __local const Sum* step, int spacing) {
#pragma unroll
  for (int i = 0; i < count; i += 4) {
    const Sum4 quad = *(__local const Sum4*)(step + i / 4 * spacing);
    vector[i] = quad.x;
    vector[i + 1] = quad.y;
    vector[i + 2] = quad.z;
    vector[i + 3] = quad.w;
  }
}

// Goes down one column and up the next, so that every fma shares an operand with the one before, which spares
// the register file a read.
INLINE void add_outer_product(Sum sums[PATCH_ROWS][PATCH_COLUMNS], const Sum* a, const Sum* b) {
#pragma unroll
  for (int j = 0; j < PATCH_COLUMNS; ++j) {
#pragma unroll
    for (int along = 0; along < PATCH_ROWS; ++along) {
      const int i = j % 2 == 0 ? along : PATCH_ROWS - 1 - along;
      sums[i][j] = fma(a[i], b[j], sums[i][j]);
    }
  }
}

__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void matmul_tiled(
    const struct MatmulJob job, Sum alpha, Sum beta, __global const Element* restrict a,
    __global const Element* restrict b, __global Element* restrict c) {
  __local Sum a_panels[2][STEP_AT(DEPTH, ROWS)] __attribute__((aligned(sizeof(Sum4))));
  __local Sum b_panels[2][STEP_AT(DEPTH, COLUMNS)] __attribute__((aligned(sizeof(Sum4))));

  const struct MatmulShare share = matmul_share(&job, get_group_id(0), ROWS, COLUMNS);
  const uint grid = (uint)get_local_id(0) / 32;
  const uint lane = (uint)get_local_id(0) % 32;
  const int row = grid / GRIDS_ACROSS * LANE_ROWS * PATCH_ROWS + lane / LANE_COLUMNS * 4;
  const int column = grid % GRIDS_ACROSS * LANE_COLUMNS * PATCH_COLUMNS + lane % LANE_COLUMNS * 4;

  Mover a_mover = make_mover(ROWS, A_ROW_MAJOR, a, job.a, share, share.row, job.m);
  Mover b_mover = make_mover(COLUMNS, !B_ROW_MAJOR, b, job.b, share, share.column, job.n);
  Element4 a_held[QUADS(ROWS)];
  Element4 b_held[QUADS(COLUMNS)];
  Sum a_vectors[2][PATCH_ROWS];
  Sum b_vectors[2][PATCH_COLUMNS];
  Sum sums[PATCH_ROWS][PATCH_COLUMNS] = {{0}};

  // Steps past the end add -0 times +0, which leaves every sum as it is, -0 too.
  const Element minus_zero = narrow(-0.0F);
  int stage = 0;
  fetch(&a_mover, a_held, share.steps, minus_zero);
  fetch(&b_mover, b_held, share.steps, 0);
  store(&a_mover, a_held, a_panels[stage]);
  store(&b_mover, b_held, b_panels[stage]);
  barrier(CLK_LOCAL_MEM_FENCE);
  read_vector(a_vectors[0], PATCH_ROWS, &a_panels[stage][row], 4 * LANE_ROWS);
  read_vector(b_vectors[0], PATCH_COLUMNS, &b_panels[stage][column], 4 * LANE_COLUMNS);

  for (long steps_left = share.steps; steps_left > 0; steps_left -= DEPTH) {
    fetch(&a_mover, a_held, steps_left - DEPTH, minus_zero);
    fetch(&b_mover, b_held, steps_left - DEPTH, 0);
#pragma unroll
    for (int step = 0; step < DEPTH; ++step) {
      const int next = (step + 1) % DEPTH;
      if (next == 0) {
        stage ^= 1;
        store(&a_mover, a_held, a_panels[stage]);
        store(&b_mover, b_held, b_panels[stage]);
        barrier(CLK_LOCAL_MEM_FENCE);
      }
      read_vector(a_vectors[next % 2], PATCH_ROWS, &a_panels[stage][STEP_AT(next, ROWS) + row],
                  4 * LANE_ROWS);
      read_vector(b_vectors[next % 2], PATCH_COLUMNS, &b_panels[stage][STEP_AT(next, COLUMNS) + column],
                  4 * LANE_COLUMNS);
      add_outer_product(sums, a_vectors[step % 2], b_vectors[step % 2]);
    }
  }

  const Output results = results_of(&job, c, share.output, alpha, beta);
#pragma unroll
  for (int i = 0; i < PATCH_ROWS; ++i) {
#pragma unroll
    for (int j = 0; j < PATCH_COLUMNS; j += 4) {
      write_quad(&results, share.row + row + i / 4 * 4 * LANE_ROWS + i % 4,
                 share.column + column + j * LANE_COLUMNS,
                 (Sum4)(sums[i][j], sums[i][j + 1], sums[i][j + 2], sums[i][j + 3]));
    }
  }
}
