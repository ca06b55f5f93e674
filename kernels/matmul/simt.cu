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

/// A panel is `Depth` steps of k for `Width` rows of A or columns of B. The padding spreads a transposing
/// store over the banks.
template <int Width, int Depth>
using Panel = float[Depth][Width + 4];

/// `pointer`, some bytes on. Switching buffers by a byte offset keeps multiplications out of the inner loop.
template <typename T>
__device__ T* shifted(T* pointer, int bytes) {
  return reinterpret_cast<T*>(reinterpret_cast<char*>(pointer) + bytes);
}

/// One thread's share of moving an operand's panels from global memory, through registers, to shared memory.
template <int Width, int Depth, int Threads, bool KIsAdjacent>
class PanelMover {
 public:
  /// The tile starts at row or column `first`, of `extent`.
  __device__ PanelMover(const float* matrix, const MatmulLines& lines, int64_t first, int64_t extent,
                        Panel<Width, Depth>& panel)
      : target_{KIsAdjacent ? &panel[element()][line(0)] : &panel[line(0)][element()]},
        advance_{KIsAdjacent ? Depth : Depth * lines.stride},
        width_{static_cast<int>(min(extent - first, int64_t{Width}))},
        is_whole_{lines.aligned != 0 && width_ == Width} {
    const float* tile = matrix + lines.offset + (KIsAdjacent ? first * lines.stride : first);
#pragma unroll
    for (int i = 0; i < quads; ++i) sources_[i] = tile + line(i) * lines.stride + element();
  }

  /// Whether fetch_whole will do for every panel that has all its steps.
  __device__ bool is_whole() const { return is_whole_; }

  __device__ void fetch_whole() {
#pragma unroll
    for (int i = 0; i < quads; ++i) {
      held_[i] = *reinterpret_cast<const float4*>(sources_[i]);
      sources_[i] += advance_;
    }
  }

  /// Reads any panel, with zeros for whatever is outside the matrix.
  __device__ void fetch(int64_t steps_left) {
    const int depth = static_cast<int>(min(steps_left, int64_t{Depth}));
#pragma unroll
    for (int i = 0; i < quads; ++i) {
      const float* quad = sources_[i];
      const int count =
          line(i) < (KIsAdjacent ? width_ : depth) ? (KIsAdjacent ? depth : width_) - element() : 0;
      held_[i] = {count > 0 ? quad[0] : 0, count > 1 ? quad[1] : 0, count > 2 ? quad[2] : 0,
                  count > 3 ? quad[3] : 0};
      sources_[i] += advance_;
    }
  }

  /// Into the panel that lies `stage` bytes past the first.
  __device__ void store(int stage) const {
    float* target = shifted(target_, stage);
#pragma unroll
    for (int i = 0; i < quads; ++i) {
      if constexpr (KIsAdjacent) {
        float* column = target + i * lines_apart;
        column[0] = held_[i].x;
        column[pitch] = held_[i].y;
        column[2 * pitch] = held_[i].z;
        column[3 * pitch] = held_[i].w;
      } else {
        *reinterpret_cast<float4*>(target + i * lines_apart * pitch) = held_[i];
      }
    }
  }

 private:
  static constexpr int pitch = sizeof(Panel<Width, Depth>) / sizeof(float) / Depth;
  static constexpr int quads = Width * Depth / 4 / Threads;
  static constexpr int quads_a_line = (KIsAdjacent ? Depth : Width) / 4;
  static constexpr int lines_apart = Threads / quads_a_line;
  static_assert(quads * 4 * Threads == Width * Depth && lines_apart * quads_a_line == Threads);

  __device__ static int line(int quad) { return threadIdx.x / quads_a_line + quad * lines_apart; }
  __device__ static int element() { return threadIdx.x % quads_a_line * 4; }

  const float* sources_[quads];
  float* target_;
  int64_t advance_;
  int width_;
  bool is_whole_;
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

/// Goes down one column and up the next, so that every FMA shares an operand with the one before. The
/// register file can only supply two new operands a cycle.
template <int Rows, int Columns>
__device__ void add_outer_product(float (&sums)[Rows][Columns], const float (&a)[Rows],
                                  const float (&b)[Columns]) {
#pragma unroll
  for (int j = 0; j < Columns; ++j) {
#pragma unroll
    for (int along = 0; along < Rows; ++along) {
      const int i = j % 2 == 0 ? along : Rows - 1 - along;
      sums[i][j] = fmaf(a[i], b[j], sums[i][j]);
    }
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
  struct Stage {
    Panel<Rows, Depth> a;
    Panel<Columns, Depth> b;
  };
  __shared__ __align__(16) Stage stages[2];

  const auto tiles_across = static_cast<unsigned>((job.n + Columns - 1) / Columns);
  const int64_t first_row = int64_t{blockIdx.x / tiles_across} * Rows;
  const int64_t first_column = int64_t{blockIdx.x % tiles_across} * Columns;
  const int warp = threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  const int row = warp / warps_across * lane_rows * PatchRows + lane / lane_columns * 4;
  const int column = warp % warps_across * lane_columns * PatchColumns + lane % lane_columns * 4;

  PanelMover<Rows, Depth, threads, AIsRowMajor> a_mover{a, job.a, first_row, job.m, stages[0].a};
  PanelMover<Columns, Depth, threads, !BIsRowMajor> b_mover{b, job.b, first_column, job.n, stages[0].b};
  __align__(16) float a_vectors[2][PatchRows];
  __align__(16) float b_vectors[2][PatchColumns];
  float sums[PatchRows][PatchColumns] = {};

  int stage = 0;  // In bytes.
  const auto publish_panels = [&] {
    a_mover.store(stage);
    b_mover.store(stage);
    __syncthreads();
  };
  const auto read_vectors = [&](int step) {
    const Stage& panels = *shifted(stages, stage);
    read_vector<4 * lane_rows>(a_vectors[step % 2], &panels.a[step][row]);
    read_vector<4 * lane_columns>(b_vectors[step % 2], &panels.b[step][column]);
  };
  const auto multiply_panels = [&] {
#pragma unroll
    for (int step = 0; step < Depth; ++step) {
      if (step == Depth - 1) {
        stage ^= sizeof(Stage);
        publish_panels();
      }
      read_vectors((step + 1) % Depth);
      add_outer_product(sums, a_vectors[step % 2], b_vectors[step % 2]);
    }
  };

  a_mover.fetch(job.k);
  b_mover.fetch(job.k);
  publish_panels();
  read_vectors(0);
  // One loop with no checks for as long as the next panels are whole, and one with them for the rest.
  const bool is_whole = a_mover.is_whole() && b_mover.is_whole();
  const int whole_panels = is_whole ? min(max(job.k / Depth - 1, int64_t{0}), int64_t{INT32_MAX}) : 0;
#pragma unroll 1
  for (int panels_left = whole_panels; panels_left > 0; --panels_left) {
    a_mover.fetch_whole();
    b_mover.fetch_whole();
    multiply_panels();
  }
  for (int64_t steps_left = job.k - int64_t{whole_panels} * Depth; steps_left > 0; steps_left -= Depth) {
    a_mover.fetch(steps_left - Depth);
    b_mover.fetch(steps_left - Depth);
    multiply_panels();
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
MATMUL_KERNELS(64, 64, 16, 8, 4, 4)
