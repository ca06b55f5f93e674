// f32 matmul for any vendor's GPU.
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
#define LANE_ROWS 4
#define LANE_COLUMNS 8
#define GRIDS_ACROSS (COLUMNS / (LANE_COLUMNS * PATCH_COLUMNS))
// The padding spreads a transposing store over the banks.
#define PITCH(width) ((width) + 4)
// How many fours of a panel each work-item moves.
#define QUADS(width) ((width) * DEPTH / 4 / THREADS)

// One work-item's share of moving an operand's panels from global memory, through registers, to local memory.
typedef struct {
  int width;
  bool k_is_adjacent;
  int line;
  int element;
  int lines_apart;
  int valid_width;
  bool whole;
  long stride;
  __global const float* source;
} Mover;

// The tile starts at row or column `first`, of `extent`.
INLINE Mover make_mover(int width, bool k_is_adjacent, __global const float* matrix, struct MatmulLines lines,
                        long first, long extent) {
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
  mover.source = matrix + lines.offset + (k_is_adjacent ? first * lines.stride : first) +
                 mover.line * lines.stride + mover.element;
  return mover;
}

// Reads the next panel, with zeros for whatever is outside the matrix.
INLINE void fetch(Mover* mover, float4* held, long steps_left) {
  const long apart = mover->lines_apart * mover->stride;
  if (mover->whole && steps_left >= DEPTH) {
#pragma unroll
    for (int i = 0; i < QUADS(mover->width); ++i)
      held[i] = *(__global const float4*)(mover->source + i * apart);
  } else {
    const int depth = min(steps_left, (long)DEPTH);
    const int lines = mover->k_is_adjacent ? mover->valid_width : depth;
    const int elements = mover->k_is_adjacent ? depth : mover->valid_width;
#pragma unroll
    for (int i = 0; i < QUADS(mover->width); ++i) {
      const int count = mover->line + i * mover->lines_apart < lines ? elements - mover->element : 0;
      __global const float* quad = mover->source + i * apart;
      held[i] = (float4)(count > 0 ? quad[0] : 0, count > 1 ? quad[1] : 0, count > 2 ? quad[2] : 0,
                         count > 3 ? quad[3] : 0);
    }
  }
  mover->source += mover->k_is_adjacent ? DEPTH : DEPTH * mover->stride;
}

INLINE void store(const Mover* mover, const float4* held, __local float* panel) {
  const int pitch = PITCH(mover->width);
#pragma unroll
  for (int i = 0; i < QUADS(mover->width); ++i) {
    const int line = mover->line + i * mover->lines_apart;
    if (mover->k_is_adjacent) {
      __local float* column = panel + mover->element * pitch + line;
      column[0] = held[i].x;
      column[pitch] = held[i].y;
      column[2 * pitch] = held[i].z;
      column[3 * pitch] = held[i].w;
    } else {
      *(__local float4*)(panel + line * pitch + mover->element) = held[i];
    }
  }
}

// Reads `count` values, in fours that lie `spacing` apart.
INLINE void read_vector(float* vector, int count, __local const float* step, int spacing) {
#pragma unroll
  for (int i = 0; i < count; i += 4) {
    const float4 quad = *(__local const float4*)(step + i / 4 * spacing);
    vector[i] = quad.x;
    vector[i + 1] = quad.y;
    vector[i + 2] = quad.z;
    vector[i + 3] = quad.w;
  }
}

// Goes down one column and up the next, so that every fma shares an operand with the one before, which spares
// the register file a read.
INLINE void add_outer_product(float sums[PATCH_ROWS][PATCH_COLUMNS], const float* a, const float* b) {
#pragma unroll
  for (int j = 0; j < PATCH_COLUMNS; ++j) {
#pragma unroll
    for (int along = 0; along < PATCH_ROWS; ++along) {
      const int i = j % 2 == 0 ? along : PATCH_ROWS - 1 - along;
      sums[i][j] = fma(a[i], b[j], sums[i][j]);
    }
  }
}

// Writes the first `count` of four adjacent results.
INLINE void write_quad(__global float* c, const float* sums, long count, bool aligned, float alpha,
                       float beta) {
  if (aligned && count >= 4) {
    __global float4* quad = (__global float4*)c;
    const float4 sum = (float4)(sums[0], sums[1], sums[2], sums[3]);
    *quad = beta == 0 ? alpha * sum : fma((float4)alpha, sum, beta * *quad);
  } else {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (i < count) c[i] = beta == 0 ? alpha * sums[i] : fma(alpha, sums[i], beta * c[i]);
    }
  }
}

__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void matmul_tiled(
    const struct MatmulJob job, __global const float* restrict a, __global const float* restrict b,
    __global float* restrict c) {
  __local float a_panels[2][DEPTH * PITCH(ROWS)] __attribute__((aligned(16)));
  __local float b_panels[2][DEPTH * PITCH(COLUMNS)] __attribute__((aligned(16)));

  const uint tiles_across = (job.n + COLUMNS - 1) / COLUMNS;
  const long first_row = (long)((uint)get_group_id(0) / tiles_across) * ROWS;
  const long first_column = (long)((uint)get_group_id(0) % tiles_across) * COLUMNS;
  const uint grid = (uint)get_local_id(0) / 32;
  const uint lane = (uint)get_local_id(0) % 32;
  const int row = grid / GRIDS_ACROSS * LANE_ROWS * PATCH_ROWS + lane / LANE_COLUMNS * 4;
  const int column = grid % GRIDS_ACROSS * LANE_COLUMNS * PATCH_COLUMNS + lane % LANE_COLUMNS * 4;

  Mover a_mover = make_mover(ROWS, A_ROW_MAJOR, a, job.a, first_row, job.m);
  Mover b_mover = make_mover(COLUMNS, !B_ROW_MAJOR, b, job.b, first_column, job.n);
  float4 a_held[QUADS(ROWS)];
  float4 b_held[QUADS(COLUMNS)];
  float a_vectors[2][PATCH_ROWS];
  float b_vectors[2][PATCH_COLUMNS];
  float sums[PATCH_ROWS][PATCH_COLUMNS] = {{0}};

  int stage = 0;
  fetch(&a_mover, a_held, job.k);
  fetch(&b_mover, b_held, job.k);
  store(&a_mover, a_held, a_panels[stage]);
  store(&b_mover, b_held, b_panels[stage]);
  barrier(CLK_LOCAL_MEM_FENCE);
  read_vector(a_vectors[0], PATCH_ROWS, &a_panels[stage][row], 4 * LANE_ROWS);
  read_vector(b_vectors[0], PATCH_COLUMNS, &b_panels[stage][column], 4 * LANE_COLUMNS);

  for (long steps_left = job.k; steps_left > 0; steps_left -= DEPTH) {
    fetch(&a_mover, a_held, steps_left - DEPTH);
    fetch(&b_mover, b_held, steps_left - DEPTH);
#pragma unroll
    for (int step = 0; step < DEPTH; ++step) {
      const int next = (step + 1) % DEPTH;
      if (next == 0) {
        stage ^= 1;
        store(&a_mover, a_held, a_panels[stage]);
        store(&b_mover, b_held, b_panels[stage]);
        barrier(CLK_LOCAL_MEM_FENCE);
      }
      read_vector(a_vectors[next % 2], PATCH_ROWS, &a_panels[stage][next * PITCH(ROWS) + row], 4 * LANE_ROWS);
      read_vector(b_vectors[next % 2], PATCH_COLUMNS, &b_panels[stage][next * PITCH(COLUMNS) + column],
                  4 * LANE_COLUMNS);
      add_outer_product(sums, a_vectors[step % 2], b_vectors[step % 2]);
    }
  }

#pragma unroll
  for (int i = 0; i < PATCH_ROWS; ++i) {
    const long y = first_row + row + i / 4 * 4 * LANE_ROWS + i % 4;
#pragma unroll
    for (int j = 0; j < PATCH_COLUMNS; j += 4) {
      const long x = first_column + column + j * LANE_COLUMNS;
      if (y < job.m) {
        write_quad(c + job.c.offset + y * job.c.stride + x, &sums[i][j], job.n - x, job.c.aligned, job.alpha,
                   job.beta);
      }
    }
  }
}
