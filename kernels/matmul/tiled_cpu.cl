// Matmul for CPUs: work-groups of one item, explicit vectors and no barriers. `pack` first copies b into
// panels of the sum's type, each a tile wide and contiguous. An item of `multiply` then runs a piece of a's
// rows over one panel, with a tile of ROWS by VECTORS vectors of c in registers. The panel stays in its cache
// meanwhile, and the rows stay there for the next item, which takes the next panel. `multiply_rows` is for
// vectors, and reads b in place. The host defines ROWS, VECTORS, PACKED_STEPS and MAX_ROW_COLUMNS.

#define COLUMNS (VECTORS * LANES)
#define ONE_ITEM __attribute__((reqd_work_group_size(1, 1, 1)))

// Cuts `batch` matrices of k rows by `extent` columns into panels of `panel_width` columns. The last panel of
// each may be narrower.
__kernel ONE_ITEM void pack(__global const Element* restrict matrices, struct CpuLayout layout, long batch,
                            long k, long extent, int panel_width, __global Sum* restrict panels) {
  const long bands = (k + PACKED_STEPS - 1) / PACKED_STEPS;
  for (long band = get_global_id(0); band < batch * bands; band += get_global_size(0)) {
    __global const Element* matrix = matrices + layout.offset + band / bands * layout.batch_stride;
    const long first = band % bands * PACKED_STEPS;
    const long end = min(first + PACKED_STEPS, k);
    for (long left = 0; left < extent; left += panel_width) {
      const int width = (int)min((long)panel_width, extent - left);
      __global Sum* panel = panels + (band / bands * extent + left) * k;
      for (long step = first; step < end; ++step) {
        __global const Element* from = matrix + step * layout.row_stride + left * layout.column_stride;
        __global Sum* to = panel + step * width;
        int j = 0;
#pragma unroll 1
        for (; layout.column_stride == 1 && j + LANES <= width; j += LANES)
          VECTOR_AT(to + j) = load_vector(from + j);
#pragma unroll 1
        for (; j < width; ++j) to[j] = load_one(from + j * layout.column_stride);
      }
    }
  }
}

// A piece of c, with the places of its first element and of its matrices of a and b.
struct Piece {
  long top;
  long bottom;
  long left;
  int columns;
  long a;
  long b;
  long c;
};

INLINE struct Piece piece_at(const struct CpuMatmulJob* job, long index) {
  const long left = index % job->pieces_across * job->piece_columns;
  const long top = index / job->pieces_across % job->pieces_down * job->piece_rows;
  const long matrix = index / job->pieces_across / job->pieces_down;
  const struct Piece piece = {top,
                              min(top + job->piece_rows, job->m),
                              left,
                              (int)min((long)job->piece_columns, job->n - left),
                              job->a.offset + matrix * job->a.batch_stride,
                              job->b.offset + matrix * job->b.batch_stride,
                              job->c.offset + matrix * job->c.batch_stride + left};
  return piece;
}

// `a` is row-major, or packed in strips of ROWS rows. A tile at an edge does a whole tile's arithmetic, on a
// repeated row or on whatever follows in the panel, and stores only its own part.
__kernel ONE_ITEM void multiply(struct CpuMatmulJob job, Sum alpha, Sum beta, __global const Sum* a,
                                __global const Sum* panels, __global uchar* c) {
  for (long index = get_global_id(0); index < job.pieces; index += get_global_size(0)) {
    const struct Piece piece = piece_at(&job, index);
    for (long row = piece.top; row < piece.bottom; row += ROWS) {
      const int rows = (int)min((long)ROWS, job.m - row);
      const int a_step = job.a_in_strips ? rows : 1;
      __global const Sum* a_rows[ROWS];
      Vector sums[ROWS][VECTORS];
#pragma unroll
      for (int i = 0; i < ROWS; ++i) {
        a_rows[i] = a + piece.a + row * job.a.row_stride +
                    min(i, rows - 1) * (job.a_in_strips ? 1 : job.a.row_stride);
#pragma unroll
        for (int j = 0; j < VECTORS; ++j) sums[i][j] = 0;
      }

      __global const Sum* b = panels + piece.b + piece.left * job.k;
      for (long at = 0; at < job.k * a_step; at += a_step, b += piece.columns) {
#pragma unroll
        for (int i = 0; i < ROWS; ++i) {
#pragma unroll
          for (int j = 0; j < VECTORS; ++j) {
            sums[i][j] = fma((Vector)a_rows[i][at], VECTOR_AT(b + j * LANES), sums[i][j]);
          }
        }
      }

      // `sums` stays in registers only if every index is constant, and unrolled stores take long to compile.
      Vector results[ROWS][VECTORS];
#pragma unroll
      for (int i = 0; i < ROWS * VECTORS; ++i)
        results[i / VECTORS][i % VECTORS] = sums[i / VECTORS][i % VECTORS];
      for (int i = 0; i < rows; ++i) {
        finish_row(results[i], piece.columns, alpha, beta, c, piece.c + (row + i) * job.c.row_stride,
                   job.c_is_wide);
      }
    }
  }
}

// Adds multiples of `rows` dense rows to `sums`, in order.
INLINE void add_rows(int rows, __global const Sum* factors, __global const Element* b, long stride,
                     int columns, Vector* sums) {
  int j = 0;
#pragma unroll 1
  for (; j + LANES <= columns; j += LANES) {
    Vector sum = sums[j / LANES];
    for (int i = 0; i < rows; ++i) sum = fma((Vector)factors[i], load_vector(b + i * stride + j), sum);
    sums[j / LANES] = sum;
  }
#pragma unroll 1
  for (Sum* singles = (Sum*)sums; j < columns; ++j) {
#pragma unroll 1
    for (int i = 0; i < rows; ++i) singles[j] = fma(factors[i], load_one(b + i * stride + j), singles[j]);
  }
}

// Of two dense vectors, dealt out to the lanes of two chains.
INLINE Sum dot_product(__global const Sum* a, __global const Element* b, long k) {
  Vector even = 0;
  Vector odd = 0;
  long step = 0;
#pragma unroll 1
  for (; step + 2 * LANES <= k; step += 2 * LANES) {
    even = fma(VECTOR_AT(a + step), load_vector(b + step), even);
    odd = fma(VECTOR_AT(a + step + LANES), load_vector(b + step + LANES), odd);
  }
  even += odd;
  Sum sum = 0;
  for (int lane = 0; lane < LANES; ++lane) sum += ((const Sum*)&even)[lane];
#pragma unroll 1
  for (; step < k; ++step) sum = fma(a[step], load_one(b + step), sum);
  return sum;
}

// `a` is row-major, and a piece is part of one row. Memory sets the pace, so b is read in the order that it
// lies in.
__kernel ONE_ITEM void multiply_rows(struct CpuMatmulJob job, Sum alpha, Sum beta, __global const Sum* a,
                                     __global const Element* b, __global uchar* c) {
  enum { streams = 8 };
  for (long index = get_global_id(0); index < job.pieces; index += get_global_size(0)) {
    const struct Piece piece = piece_at(&job, index);
    __global const Sum* row = a + piece.a + piece.top * job.a.row_stride;
    __global const Element* part = b + piece.b + piece.left * job.b.column_stride;
    const long stride = job.b.row_stride;
    Vector sums[MAX_ROW_COLUMNS / LANES];
    if (job.b.column_stride == 1) {
      for (int j = 0; j * LANES < piece.columns; ++j) sums[j] = 0;
      long step = 0;
      for (; step + streams <= job.k; step += streams) {
        add_rows(streams, row + step, part + step * stride, stride, piece.columns, sums);
      }
#pragma unroll 1
      for (; step < job.k; ++step) add_rows(1, row + step, part + step * stride, stride, piece.columns, sums);
    } else {
#pragma unroll 1
      for (int j = 0; j < piece.columns; ++j)
        ((Sum*)sums)[j] = dot_product(row, part + j * job.b.column_stride, job.k);
    }
    finish_row(sums, piece.columns, alpha, beta, c, piece.c + piece.top * job.c.row_stride, job.c_is_wide);
  }
}
