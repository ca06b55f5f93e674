// f32 matmul on the plain FMA units.
//
// A block owns a tile of C, and each thread keeps a patch of that tile in registers. The block walks along k
// a few steps at a time: both operands' panels for those steps lie in shared memory with k outermost, so that
// one step is an outer product of two short vectors, each read 16 bytes at a time. A patch of 8x16 does 128
// FMAs for 6 such reads. Two levels of double buffering hide the rest: the next panels travel from global
// memory while these are multiplied, and the next step's vectors travel from shared memory during this step.
#include "kernels/matmul/job.h"

namespace {

/// A warp's lanes form a grid of this shape, and a patch is made of 4x4 squares spaced a grid apart, so that
/// a warp's reads of shared memory are adjacent.
constexpr int lane_rows = 4;
constexpr int lane_columns = 8;

/// `Depth` steps of k for `Width` rows of A or columns of B. The padding spreads a transposing store over the
/// banks.
template <int Width, int Depth>
using Panel = float[Depth][Width + 4];

/// One thread's share of moving an operand's panels from global memory, through registers, to shared memory.
template <int Width, int Depth, int Threads, bool KIsAdjacent>
class PanelMover {
 public:
  /// The tile starts at row or column `first`, of `extent`.
  __device__ PanelMover(const float* matrix, const MatmulLines& lines, int64_t first, int64_t extent)
      : stride_{lines.stride}, width_{static_cast<int>(min(extent - first, int64_t{Width}))} {
    whole_ = lines.aligned != 0 && width_ == Width;
    source_ = matrix + lines.offset + (KIsAdjacent ? first * stride_ : first) + line() * stride_ + element();
  }

  /// Reads the next panel, with zeros for whatever is outside the matrix.
  __device__ void fetch(int64_t steps_left) {
    if (whole_ && steps_left >= Depth) {
#pragma unroll
      for (int i = 0; i < quads; ++i)
        held_[i] = *reinterpret_cast<const float4*>(source_ + i * lines_apart * stride_);
    } else {
      const int depth = static_cast<int>(min(steps_left, int64_t{Depth}));
#pragma unroll
      for (int i = 0; i < quads; ++i) {
        const float* quad = source_ + i * lines_apart * stride_;
        const bool has_line = line() + i * lines_apart < (KIsAdjacent ? width_ : depth);
        const int count = has_line ? (KIsAdjacent ? depth : width_) - element() : 0;
        held_[i] = {count > 0 ? quad[0] : 0, count > 1 ? quad[1] : 0, count > 2 ? quad[2] : 0,
                    count > 3 ? quad[3] : 0};
      }
    }
    source_ += KIsAdjacent ? Depth : Depth * stride_;
  }

  __device__ void store(Panel<Width, Depth>& panel) const {
#pragma unroll
    for (int i = 0; i < quads; ++i) {
      const int at = line() + i * lines_apart;
      if constexpr (KIsAdjacent) {
        panel[element()][at] = held_[i].x;
        panel[element() + 1][at] = held_[i].y;
        panel[element() + 2][at] = held_[i].z;
        panel[element() + 3][at] = held_[i].w;
      } else {
        *reinterpret_cast<float4*>(&panel[at][element()]) = held_[i];
      }
    }
  }

 private:
  static constexpr int quads = Width * Depth / 4 / Threads;
  static constexpr int quads_a_line = (KIsAdjacent ? Depth : Width) / 4;
  static constexpr int lines_apart = Threads / quads_a_line;
  static_assert(quads * 4 * Threads == Width * Depth && lines_apart * quads_a_line == Threads);

  __device__ static int line() { return threadIdx.x / quads_a_line; }
  __device__ static int element() { return threadIdx.x % quads_a_line * 4; }

  const float* source_;
  int64_t stride_;
  int width_;
  bool whole_;
  float4 held_[quads];
};

/// Reads `Count` values, in fours that lie `Spacing` apart.
template <int Spacing, int Count>
__device__ void read_vector(float (&vector)[Count], const float* step) {
#pragma unroll
  for (int i = 0; i < Count; i += 4) {
    *reinterpret_cast<float4*>(&vector[i]) = *reinterpret_cast<const float4*>(step + i / 4 * Spacing);
  }
}

/// Writes the first `count` of four adjacent results.
__device__ void write_quad(float* c, const float* sums, int64_t count, const MatmulJob& job) {
  const auto result = [&](float sum, const float& old) {
    return job.beta == 0 ? job.alpha * sum : fmaf(job.alpha, sum, job.beta * old);
  };
  if (job.c.aligned != 0 && count >= 4) {
    const float4 old = job.beta == 0 ? float4{} : *reinterpret_cast<const float4*>(c);
    *reinterpret_cast<float4*>(c) = {result(sums[0], old.x), result(sums[1], old.y), result(sums[2], old.z),
                                     result(sums[3], old.w)};
  } else {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (i < count) c[i] = result(sums[i], c[i]);
    }
  }
}

template <int Rows, int Columns, int Depth, int PatchRows, int PatchColumns, bool AIsRowMajor,
          bool BIsRowMajor>
__device__ void multiply_tile(const MatmulJob& job, const float* __restrict__ a, const float* __restrict__ b,
                              float* __restrict__ c) {
  constexpr int threads = Rows / PatchRows * (Columns / PatchColumns);
  constexpr int warps_across = Columns / (lane_columns * PatchColumns);
  __shared__ __align__(16) Panel<Rows, Depth> a_panels[2];
  __shared__ __align__(16) Panel<Columns, Depth> b_panels[2];

  const auto tiles_across = static_cast<unsigned>((job.n + Columns - 1) / Columns);
  const int64_t first_row = int64_t{blockIdx.x / tiles_across} * Rows;
  const int64_t first_column = int64_t{blockIdx.x % tiles_across} * Columns;
  const int warp = threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  const int row = warp / warps_across * lane_rows * PatchRows + lane / lane_columns * 4;
  const int column = warp % warps_across * lane_columns * PatchColumns + lane % lane_columns * 4;

  PanelMover<Rows, Depth, threads, AIsRowMajor> a_mover{a, job.a, first_row, job.m};
  PanelMover<Columns, Depth, threads, !BIsRowMajor> b_mover{b, job.b, first_column, job.n};
  __align__(16) float a_vectors[2][PatchRows];
  __align__(16) float b_vectors[2][PatchColumns];
  float sums[PatchRows][PatchColumns] = {};

  int stage = 0;
  const auto publish_panels = [&] {
    a_mover.store(a_panels[stage]);
    b_mover.store(b_panels[stage]);
    __syncthreads();
  };
  const auto read_vectors = [&](int step) {
    read_vector<4 * lane_rows>(a_vectors[step % 2], &a_panels[stage][step][row]);
    read_vector<4 * lane_columns>(b_vectors[step % 2], &b_panels[stage][step][column]);
  };

  a_mover.fetch(job.k);
  b_mover.fetch(job.k);
  publish_panels();
  read_vectors(0);
  for (int64_t steps_left = job.k; steps_left > 0; steps_left -= Depth) {
    a_mover.fetch(steps_left - Depth);
    b_mover.fetch(steps_left - Depth);
#pragma unroll
    for (int step = 0; step < Depth; ++step) {
      if (step == Depth - 1) {
        stage ^= 1;
        publish_panels();
      }
      read_vectors((step + 1) % Depth);
#pragma unroll
      for (int i = 0; i < PatchRows; ++i) {
#pragma unroll
        for (int j = 0; j < PatchColumns; ++j)
          sums[i][j] = fmaf(a_vectors[step % 2][i], b_vectors[step % 2][j], sums[i][j]);
      }
    }
  }

#pragma unroll
  for (int i = 0; i < PatchRows; ++i) {
    const int64_t y = first_row + row + i / 4 * 4 * lane_rows + i % 4;
#pragma unroll
    for (int j = 0; j < PatchColumns; j += 4) {
      const int64_t x = first_column + column + j * lane_columns;
      if (y < job.m) write_quad(c + job.c.offset + y * job.c.stride + x, &sums[i][j], job.n - x, job);
    }
  }
}

}  // namespace

// A kernel's name gives its tile, then r or c for a row-major or column-major A, and the same for B.
#define MATMUL_KERNEL(ROWS, COLUMNS, DEPTH, PATCH_ROWS, PATCH_COLUMNS, BLOCKS, LAYOUT, A_ROW_MAJOR,         \
                      B_ROW_MAJOR)                                                                          \
  extern "C" __global__ void __launch_bounds__(ROWS / PATCH_ROWS * (COLUMNS / PATCH_COLUMNS), BLOCKS)       \
      matmul_##ROWS##x##COLUMNS##_##LAYOUT(const MatmulJob job, const float* __restrict__ a,                \
                                           const float* __restrict__ b, float* __restrict__ c) {            \
    multiply_tile<ROWS, COLUMNS, DEPTH, PATCH_ROWS, PATCH_COLUMNS, A_ROW_MAJOR, B_ROW_MAJOR>(job, a, b, c); \
  }
#define MATMUL_KERNELS(...)                   \
  MATMUL_KERNEL(__VA_ARGS__, rr, true, true)  \
  MATMUL_KERNEL(__VA_ARGS__, rc, true, false) \
  MATMUL_KERNEL(__VA_ARGS__, cr, false, true) \
  MATMUL_KERNEL(__VA_ARGS__, cc, false, false)

// Tile, depth, patch, and blocks a multiprocessor. cuda.cpp lists the same tiles.
MATMUL_KERNELS(128, 128, 8, 8, 16, 2)
MATMUL_KERNELS(64, 64, 16, 4, 8, 4)
