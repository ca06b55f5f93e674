// Matmul for CPUs: work-groups of one item, explicit vectors and no barriers. `pack` first copies b into
// panels, each a tile wide and contiguous. An item of `multiply` then runs ITEM_ROWS rows of a over one
// panel, which stays in its cache, with a tile of ROWS by VECTORS vectors of c in registers. The host defines
// ROWS, VECTORS, LANES, ITEM_ROWS and PACKED_STEPS.

#if LANES == 16
typedef float16 Vector;
#else
typedef float8 Vector;
#endif
typedef Vector __attribute__((aligned(4))) UnalignedVector;
#define VECTOR_AT(pointer) (*(__global UnalignedVector*)(pointer))
#define COLUMNS (VECTORS * LANES)
#define ONE_ITEM __attribute__((reqd_work_group_size(1, 1, 1)))

// Cuts a matrix of k steps by `extent` lanes into panels of `panel_width` lanes. The last may be narrower.
__kernel ONE_ITEM void pack(__global const float* restrict matrix, long offset, long step_stride,
                            long lane_stride, long k, long extent, int panel_width,
                            __global float* restrict panels) {
  const long first = get_global_id(0) * PACKED_STEPS;
  const long end = min(first + PACKED_STEPS, k);
  for (long left = 0; left < extent; left += panel_width) {
    const int width = (int)min((long)panel_width, extent - left);
    for (long step = first; step < end; ++step) {
      __global const float* from = matrix + offset + step * step_stride + left * lane_stride;
      __global float* to = panels + left * k + step * width;
      int j = 0;
#pragma unroll 1
      for (; lane_stride == 1 && j + LANES <= width; j += LANES) VECTOR_AT(to + j) = VECTOR_AT(from + j);
#pragma unroll 1
      for (; j < width; ++j) to[j] = from[j * lane_stride];
    }
  }
}

static void store_row(const Vector* sums, int columns, float alpha, float beta, __global float* c) {
  int j = 0;
#pragma unroll 1
  for (; j + LANES <= columns; j += LANES) {
    const Vector sum = sums[j / LANES];
    VECTOR_AT(c + j) = beta == 0 ? alpha * sum : fma((Vector)alpha, sum, beta * VECTOR_AT(c + j));
  }
#pragma unroll 1
  for (; j < columns; ++j) {
    const float sum = ((const float*)sums)[j];
    c[j] = beta == 0 ? alpha * sum : fma(alpha, sum, beta * c[j]);
  }
}

// `a` is row-major, or packed in panels of ROWS rows. A tile at an edge does a whole tile's arithmetic, on a
// repeated row or on whatever follows in the panel, and stores only its own part.
__kernel ONE_ITEM void multiply(__global const float* a, long a_offset, long a_row_stride, int a_packed,
                                __global const float* panels, __global float* c, long c_offset,
                                long c_row_stride, long m, long n, long k, float alpha, float beta) {
  const long items_down = (m + ITEM_ROWS - 1) / ITEM_ROWS;
  const long top = get_global_id(0) % items_down * ITEM_ROWS;
  const long left = get_global_id(0) / items_down * COLUMNS;
  const int columns = (int)min((long)COLUMNS, n - left);

  for (long row = top; row < min(top + ITEM_ROWS, m); row += ROWS) {
    const int rows = (int)min((long)ROWS, m - row);
    const int a_step = a_packed ? rows : 1;
    __global const float* a_rows[ROWS];
    Vector sums[ROWS][VECTORS];
#pragma unroll
    for (int i = 0; i < ROWS; ++i) {
      a_rows[i] = a + a_offset + row * a_row_stride + min(i, rows - 1) * (a_packed ? 1 : a_row_stride);
#pragma unroll
      for (int j = 0; j < VECTORS; ++j) sums[i][j] = 0;
    }

    __global const float* b = panels + left * k;
    for (long at = 0; at < k * a_step; at += a_step, b += columns) {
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
      store_row(results[i], columns, alpha, beta, c + c_offset + (row + i) * c_row_stride + left);
    }
  }
}
