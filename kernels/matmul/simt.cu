// Matmul on the plain FMA units.
//
// A block owns a tile of C, and each thread keeps a patch of that tile in registers. The block walks along k
// a few steps at a time, with both operands' panels for those steps in shared memory. The next panels travel
// from global memory into registers while these are multiplied, and are widened and transposed as they are
// stored.
#include "kernels/matmul/cuda_tiles.h"
#include "kernels/matmul/patch.cuh"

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
        is_whole_{lines.aligned != 0 && (KIsAdjacent || lines.padded != 0 || width_ % 4 == 0)} {
    const Element* tile = matrices + matmul_origin(lines, KIsAdjacent, share, first);
    // Past the matrix's edge, the tile's first values or a line's padding stand in. They reach only sums that
    // are not written.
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

  /// Reads any panel, with `zero` for the steps that it lacks.
  __device__ void fetch(int64_t steps_left, Element zero) {
    if (is_whole_ && steps_left >= Depth) return fetch_whole();
    const int depth = static_cast<int>(min(steps_left, int64_t{Depth}));
#pragma unroll
    for (int i = 0; i < quads; ++i) {
      const int count = KIsAdjacent ? depth - element() : line(i) < depth ? width_ - element() : 0;
#pragma unroll
      for (int j = 0; j < 4; ++j) held_[i].values[j] = j < count ? sources_[i][j] : zero;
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

template <typename Element, int Rows, int Columns, int Depth, int PatchRows, int PatchColumns,
          bool AIsRowMajor, bool BIsRowMajor, typename Sum = SumOf<Element>>
__device__ void multiply_tile(const MatmulJob& job, Sum alpha, Sum beta, const Element* __restrict__ a,
                              const Element* __restrict__ b, void* __restrict__ c) {
  constexpr int threads = Rows / PatchRows * (Columns / PatchColumns);
  struct Stage {
    Panel<Sum, Rows, Depth> a;
    Panel<Sum, Columns, Depth> b;
  };
  __shared__ __align__(16) Stage stages[2];

  const MatmulShare share = matmul_share(&job, blockIdx.x, Rows, Columns);

  PanelMover<Element, Rows, Depth, threads, AIsRowMajor> a_mover{a,         job.a, share,
                                                                 share.row, job.m, stages[0].a};
  PanelMover<Element, Columns, Depth, threads, !BIsRowMajor> b_mover{b,     job.b,      share, share.column,
                                                                     job.n, stages[0].b};
  Patch<Sum, Columns, PatchRows, PatchColumns> patch;

  int stage = 0;  // In bytes.
  const auto publish_panels = [&] {
    a_mover.store(stage);
    b_mover.store(stage);
    __syncthreads();
  };
  const auto read_vectors = [&](int step) {
    Stage& panels = *shifted(stages, stage);
    patch.read(step, panels.a.at(step, patch.row()), panels.b.at(step, patch.column()));
  };
  const auto multiply_panels = [&] {
#pragma unroll
    for (int step = 0; step < Depth; ++step) {
      if (step == Depth - 1) {
        stage ^= sizeof(Stage);
        publish_panels();
      }
      read_vectors((step + 1) % Depth);
      patch.add_outer_product(step);
    }
  };

  // Steps past the end add -0 times +0, which leaves every sum as it is, -0 too.
  const auto fetch_panels = [&](int64_t steps_left) {
    a_mover.fetch(steps_left, static_cast<Element>(-0.0F));
    b_mover.fetch(steps_left, Element{});
  };

  fetch_panels(share.steps);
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
    fetch_panels(steps_left - Depth);
    multiply_panels();
  }

  patch.write(results_of<Element>(&job, c, share.output, alpha, beta), share);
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
