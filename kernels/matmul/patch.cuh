// A thread's patch of a tile of C, in the registers of the FMA kernel.
//
// Both operands' panels lie in shared memory with k outermost, so one step along k is an outer product of two
// short vectors, each read 16 bytes at a time. A patch of 8x16 does 128 FMAs for 6 such reads. A warp's lanes
// form a grid, and a patch is made of 4x4 squares spaced a grid apart, so that a warp's reads are adjacent.
#pragma once

#include "kernels/matmul/elements.cuh"

template <typename Sum, int TileColumns, int Rows, int Columns>
class Patch {
 public:
  /// Where the patch begins in its tile.
  __device__ static int row() { return warp() / warps_across * lane_rows * Rows + lane() / lane_columns * 4; }
  __device__ static int column() {
    return warp() % warps_across * lane_columns * Columns + lane() % lane_columns * 4;
  }

  /// Reads a step's vectors, which begin at row() and column(). Even and odd steps have their own registers,
  /// so the next step's can travel during this one.
  __device__ void read(int step, const Sum* a, const Sum* b) {
    read_vector<rows_apart>(a_[step % 2], a);
    read_vector<columns_apart>(b_[step % 2], b);
  }

  /// Goes down one column and up the next, so that every FMA shares an operand with the one before. The
  /// register file can only supply two new operands a cycle.
  __device__ void add_outer_product(int step) {
#pragma unroll
    for (int j = 0; j < Columns; ++j) {
#pragma unroll
      for (int along = 0; along < Rows; ++along) {
        const int i = j % 2 == 0 ? along : Rows - 1 - along;
        sums_[i][j] = fma(a_[step % 2][i], b_[step % 2][j], sums_[i][j]);
      }
    }
  }

  /// Uses up the sums.
  template <typename Element>
  __device__ void write(const Results<Element>& results, const MatmulShare& share) {
    const MatmulJob& job = *results.job;
    const int64_t top = share.row + row();
    const int64_t left = share.column + column();
    const bool is_inside = top + row_of(Rows - 1) < job.m && left + column_of(Columns - 1) < job.n;
    if (is_inside && job.c.aligned != 0 && results.beta == 0 && !results.is_narrow()) {
      return write_plainly(results.template at<Sum>(top, left), job.c.stride, results.alpha);
    }
    // Unrolled for every case, this would be most of a kernel's size. Instead, the rows move up to be
    // written.
#pragma unroll 1
    for (int i = 0; i < Rows; ++i) {
#pragma unroll
      for (int j = 0; j < Columns; j += 4)
        write_quad(&results, top + row_of(i), left + column_of(j), &sums_[0][j]);
#pragma unroll
      for (int at = 0; at < (Rows - 1) * Columns; ++at) {
        sums_[at / Columns][at % Columns] = sums_[at / Columns + 1][at % Columns];
      }
    }
  }

 private:
  static constexpr int lane_columns = TileColumns / Columns < 8 ? TileColumns / Columns : 8;
  static constexpr int lane_rows = 32 / lane_columns;
  static constexpr int warps_across = TileColumns / (lane_columns * Columns);
  static constexpr int rows_apart = 4 * lane_rows;
  static constexpr int columns_apart = 4 * lane_columns;

  __device__ static int warp() { return threadIdx.x / 32; }
  __device__ static int lane() { return threadIdx.x % 32; }
  __device__ static int row_of(int i) { return i / 4 * rows_apart + i % 4; }
  __device__ static int column_of(int j) { return j / 4 * columns_apart + j % 4; }

  template <int Apart, int Count>
  __device__ static void read_vector(Sum (&vector)[Count], const Sum* step) {
#pragma unroll
    for (int i = 0; i < Count; i += 4) {
      *reinterpret_cast<Quad<Sum>*>(&vector[i]) = *reinterpret_cast<const Quad<Sum>*>(step + i / 4 * Apart);
    }
  }

  __device__ void write_plainly(Sum* corner, int64_t stride, Sum alpha) const {
#pragma unroll
    for (int i = 0; i < Rows; ++i) {
#pragma unroll
      for (int j = 0; j < Columns; j += 4) {
        Quad<Sum> quad;
#pragma unroll
        for (int x = 0; x < 4; ++x) quad.values[x] = alpha * sums_[i][j + x];
        *reinterpret_cast<Quad<Sum>*>(corner + row_of(i) * stride + column_of(j)) = quad;
      }
    }
  }

  alignas(16) Sum a_[2][Rows];
  alignas(16) Sum b_[2][Columns];
  Sum sums_[Rows][Columns] = {};
};
