// Matmul on the plain FMA units.
//
// A block owns a tile of C, and each thread keeps a patch of that tile in registers. The block walks along k
// a few steps at a time: both operands' panels for those steps lie in shared memory with k outermost, so that
// one step is an outer product of two short vectors, each read 16 bytes at a time. A patch of 8x16 does 128
// FMAs for 6 such reads. Two levels of double buffering hide the rest: the next panels travel from global
// memory while these are multiplied, and the next step's vectors travel from shared memory during this step.
#include "kernels/matmul/cuda_tiles.h"
#include "kernels/matmul/elements.cuh"

namespace {

/// `Depth` steps of k for `Width` rows of A or columns of B. A gap after every fourth step spreads a
/// transposing store over the banks.
template <typename Sum, int Width, int Depth>
struct Panel {
  static constexpr int gap = 128 / Depth;
  Sum steps[Depth / 4][4 * Width + gap];

  __device__ Sum* at(int step, int index) { return &steps[step / 4][step % 4 * Width + index]; }
};

/// `pointer`, some bytes on. Switching buffers by a byte offset keeps multiplications out of the inner loop.
template <typename T>
__device__ T* shifted(T* pointer, int bytes) {
  return reinterpret_cast<T*>(reinterpret_cast<char*>(pointer) + bytes);
}

/// One thread's share of moving an operand's panels from global memory, through registers, to shared memory.
template <typename Element, int Width, int Depth, int Threads, bool KIsAdjacent>
class PanelMover {
 public:
  using Sum = SumOf<Element>;

  /// The tile starts at row or column `first`, of `extent`.
  __device__ PanelMover(const Element* matrices, const MatmulLines& lines, const MatmulShare& share,
                        int64_t first, int64_t extent, Panel<Sum, Width, Depth>& panel)
      : panel_{&panel},
        advance_{KIsAdjacent ? Depth : Depth * lines.stride},
        width_{static_cast<int>(min(extent - first, int64_t{Width}))},
        is_whole_{lines.aligned != 0 && (KIsAdjacent || width_ % 4 == 0)} {
    const Element* tile = matrices + matmul_origin(lines, KIsAdjacent, share, first);
    // Past the matrix's edge, the tile's first values stand in. They reach only sums that are not written.
#pragma unroll
    for (int i = 0; i < quads; ++i) {
      sources_[i] = tile + (KIsAdjacent && line(i) >= width_ ? 0 : line(i)) * lines.stride +
                    (!KIsAdjacent && element() >= width_ ? 0 : element());
    }
  }

  /// Whether fetch_whole will do for every panel that has all its steps.
  __device__ bool is_whole() const { return is_whole_; }

  __device__ void fetch_whole() {
#pragma unroll
    for (int i = 0; i < quads; ++i) {
      held_[i] = *reinterpret_cast<const Quad<Element>*>(sources_[i]);
      sources_[i] += advance_;
    }
  }

  /// Reads any panel, with zeros for the steps that it lacks.
  __device__ void fetch(int64_t steps_left) {
    if (is_whole_ && steps_left >= Depth) return fetch_whole();
    const int depth = static_cast<int>(min(steps_left, int64_t{Depth}));
#pragma unroll
    for (int i = 0; i < quads; ++i) {
      const int count = KIsAdjacent ? depth - element() : line(i) < depth ? width_ - element() : 0;
#pragma unroll
      for (int j = 0; j < 4; ++j) held_[i].values[j] = j < count ? sources_[i][j] : Element{};
      sources_[i] += advance_;
    }
  }

  /// Into the panel that lies `stage` bytes past the first.
  __device__ void store(int stage) const {
    auto* panel = shifted(panel_, stage);
#pragma unroll
    for (int i = 0; i < quads; ++i) {
      Quad<Sum> quad;
#pragma unroll
      for (int j = 0; j < 4; ++j) quad.values[j] = static_cast<Sum>(held_[i].values[j]);
      if constexpr (KIsAdjacent) {
#pragma unroll
        for (int j = 0; j < 4; ++j)
          panel->at(element(), line(0))[j * Width + i * lines_apart] = quad.values[j];
      } else {
        const auto further = panel->at(i * lines_apart, 0) - panel->at(0, 0);
        *reinterpret_cast<Quad<Sum>*>(panel->at(line(0), element()) + further) = quad;
      }
    }
  }

 private:
  static constexpr int quads = Width * Depth / 4 / Threads;
  static constexpr int quads_a_line = (KIsAdjacent ? Depth : Width) / 4;
  static constexpr int lines_apart = Threads / quads_a_line;
  static_assert(quads * 4 * Threads == Width * Depth && lines_apart * quads_a_line == Threads);

  __device__ static int line(int quad) { return threadIdx.x / quads_a_line + quad * lines_apart; }
  __device__ static int element() { return threadIdx.x % quads_a_line * 4; }

  const Element* sources_[quads];
  Panel<Sum, Width, Depth>* panel_;
  int64_t advance_;
  int width_;
  bool is_whole_;
  Quad<Element> held_[quads];
};

/// Reads `Count` values, in fours that lie `Spacing` apart.
template <int Spacing, typename Sum, int Count>
__device__ void read_vector(Sum (&vector)[Count], const Sum* step) {
#pragma unroll
  for (int i = 0; i < Count; i += 4) {
    *reinterpret_cast<Quad<Sum>*>(&vector[i]) = *reinterpret_cast<const Quad<Sum>*>(step + i / 4 * Spacing);
  }
}

/// Goes down one column and up the next, so that every FMA shares an operand with the one before. The
/// register file can only supply two new operands a cycle.
template <typename Sum, int Rows, int Columns>
__device__ void add_outer_product(Sum (&sums)[Rows][Columns], const Sum (&a)[Rows], const Sum (&b)[Columns]) {
#pragma unroll
  for (int j = 0; j < Columns; ++j) {
#pragma unroll
    for (int along = 0; along < Rows; ++along) {
      const int i = j % 2 == 0 ? along : Rows - 1 - along;
      sums[i][j] = fma(a[i], b[j], sums[i][j]);
    }
  }
}

/// Writes a patch whose 4x4 squares lie so many rows and columns apart.
template <int RowsApart, int ColumnsApart, typename Element, typename Sum, int Rows, int Columns>
__device__ void write_patch(const Results<Element>& results, int64_t row, int64_t column,
                            Sum (&sums)[Rows][Columns]) {
  const MatmulJob& job = *results.job;
  const auto row_of = [](int i) { return i / 4 * RowsApart + i % 4; };
  const bool is_plain = job.c.aligned != 0 && results.beta == 0 && !results.is_narrow();
  if (is_plain && row + row_of(Rows - 1) < job.m && column + (Columns / 4 - 1) * ColumnsApart + 4 <= job.n) {
    Sum* corner = results.template at<Sum>(row, column);
#pragma unroll
    for (int i = 0; i < Rows; ++i) {
#pragma unroll
      for (int j = 0; j < Columns; j += 4) {
        Quad<Sum> quad;
#pragma unroll
        for (int x = 0; x < 4; ++x) quad.values[x] = results.alpha * sums[i][j + x];
        *reinterpret_cast<Quad<Sum>*>(corner + row_of(i) * job.c.stride + j / 4 * ColumnsApart) = quad;
      }
    }
    return;
  }

  // Unrolled for every case, this would be most of the kernel's size. Instead, rows move up to be written.
#pragma unroll 1
  for (int i = 0; i < Rows; ++i) {
#pragma unroll
    for (int j = 0; j < Columns; j += 4)
      write_quad(&results, row + row_of(i), column + j / 4 * ColumnsApart, &sums[0][j]);
#pragma unroll
    for (int at = 0; at < (Rows - 1) * Columns; ++at)
      sums[at / Columns][at % Columns] = sums[at / Columns + 1][at % Columns];
  }
}

template <typename Element, int Rows, int Columns, int Depth, int PatchRows, int PatchColumns,
          bool AIsRowMajor, bool BIsRowMajor, typename Sum = SumOf<Element>>
__device__ void multiply_tile(const MatmulJob& job, Sum alpha, Sum beta, const Element* __restrict__ a,
                              const Element* __restrict__ b, void* __restrict__ c) {
  constexpr int threads = Rows / PatchRows * (Columns / PatchColumns);
  // A warp's lanes form a grid, and a patch is made of 4x4 squares spaced a grid apart, so that a warp's
  // reads of shared memory are adjacent.
  constexpr int lane_columns = Columns / PatchColumns < 8 ? Columns / PatchColumns : 8;
  constexpr int lane_rows = 32 / lane_columns;
  constexpr int warps_across = Columns / (lane_columns * PatchColumns);
  struct Stage {
    Panel<Sum, Rows, Depth> a;
    Panel<Sum, Columns, Depth> b;
  };
  __shared__ __align__(16) Stage stages[2];

  const MatmulShare share = matmul_share(&job, blockIdx.x, Rows, Columns);
  const int warp = threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  const int row = warp / warps_across * lane_rows * PatchRows + lane / lane_columns * 4;
  const int column = warp % warps_across * lane_columns * PatchColumns + lane % lane_columns * 4;

  PanelMover<Element, Rows, Depth, threads, AIsRowMajor> a_mover{a,         job.a, share,
                                                                 share.row, job.m, stages[0].a};
  PanelMover<Element, Columns, Depth, threads, !BIsRowMajor> b_mover{b,     job.b,      share, share.column,
                                                                     job.n, stages[0].b};
  __align__(16) Sum a_vectors[2][PatchRows];
  __align__(16) Sum b_vectors[2][PatchColumns];
  Sum sums[PatchRows][PatchColumns] = {};

  int stage = 0;  // In bytes.
  const auto publish_panels = [&] {
    a_mover.store(stage);
    b_mover.store(stage);
    __syncthreads();
  };
  const auto read_vectors = [&](int step) {
    Stage& panels = *shifted(stages, stage);
    read_vector<4 * lane_rows>(a_vectors[step % 2], panels.a.at(step, row));
    read_vector<4 * lane_columns>(b_vectors[step % 2], panels.b.at(step, column));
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

  a_mover.fetch(share.steps);
  b_mover.fetch(share.steps);
  publish_panels();
  read_vectors(0);
  // One loop with no checks for as long as the next panels are whole, and one with them for the rest.
  const bool is_whole = a_mover.is_whole() && b_mover.is_whole();
  const int whole_panels = is_whole ? min(max(share.steps / Depth - 1, int64_t{0}), int64_t{INT32_MAX}) : 0;
#pragma unroll 1
  for (int panels_left = whole_panels; panels_left > 0; --panels_left) {
    a_mover.fetch_whole();
    b_mover.fetch_whole();
    multiply_panels();
  }
#pragma unroll 1
  for (int64_t steps_left = share.steps - int64_t{whole_panels} * Depth; steps_left > 0;
       steps_left -= Depth) {
    a_mover.fetch(steps_left - Depth);
    b_mover.fetch(steps_left - Depth);
    multiply_panels();
  }

  write_patch<4 * lane_rows, 4 * lane_columns>(results_of<Element>(&job, c, share.output, alpha, beta),
                                               share.row + row, share.column + column, sums);
}

}  // namespace

#define KERNEL(LAYOUT, A_ROW_MAJOR, B_ROW_MAJOR, TYPE, ROWS, COLUMNS, DEPTH, PATCH_ROWS, PATCH_COLUMNS,  \
               BLOCKS, ...)                                                                              \
  extern "C" __global__ void __launch_bounds__(ROWS / PATCH_ROWS * (COLUMNS / PATCH_COLUMNS), BLOCKS)    \
      fma_##TYPE##_##ROWS##x##COLUMNS##x##DEPTH##_##LAYOUT(                                              \
          const __grid_constant__ MatmulJob job, SumOf<TYPE> alpha, SumOf<TYPE> beta,                    \
          const TYPE* __restrict__ a, const TYPE* __restrict__ b, void* __restrict__ c, const int* flag, \
          int value) {                                                                                   \
    if (!holds(flag, value)) return;                                                                     \
    multiply_tile<TYPE, ROWS, COLUMNS, DEPTH, PATCH_ROWS, PATCH_COLUMNS, A_ROW_MAJOR, B_ROW_MAJOR>(      \
        job, alpha, beta, a, b, c);                                                                      \
  }
#define KERNELS(...) FOR_EACH_LAYOUT(KERNEL, __VA_ARGS__)
TROIKA_FMA_TILES(KERNELS)
