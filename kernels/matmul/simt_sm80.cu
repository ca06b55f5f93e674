// f32 matmul on the plain FMA units, from Ampere on, for large tiles.
//
// A block owns a tile of C, and each thread keeps a patch of that tile in registers, as in simt.cu. Here the
// panels travel by asynchronous copies into a ring of stages in shared memory, which takes no registers and
// few instructions. A copy of 4 bytes can go anywhere, so the same copies transpose a panel and take any
// alignment.
#if __CUDA_ARCH__ >= 800

#include "kernels/matmul/cuda_tiles.h"
#include "kernels/matmul/mma_instructions.h"
#include "kernels/matmul/patch.cuh"

namespace {

/// One thread's share of copying an operand's panels. In shared memory, a step is a line of `Pitch` floats.
template <int Width, int Depth, int Pitch, int Threads, bool KIsAdjacent>
class PanelCopier {
 public:
  /// The tile starts at row or column `first`, of `extent`.
  __device__ PanelCopier(const float* matrices, const MatmulLines& lines, const MatmulShare& share,
                         int64_t first, int64_t extent, uint32_t panel)
      : stride_{lines.stride},
        width_{static_cast<int>(min(extent - first, int64_t{Width}))},
        by_quads_{!KIsAdjacent && lines.aligned != 0 && width_ == Width},
        line_(by_quads_ ? threadIdx.x / (Width / 4) : threadIdx.x / lanes_a_line),
        element_(by_quads_ ? threadIdx.x % (Width / 4) * 4 : threadIdx.x % lanes_a_line),
        source_{matrices + matmul_origin(lines, KIsAdjacent, share, first) + line_ * stride_ + element_},
        target_{panel + place_of(line_, element_)} {}

  /// Starts to copy the next panel into the stage that lies `stage` bytes past the first, with zeros for
  /// whatever is outside the matrix.
  __device__ void fetch(int stage, int depth) {
    const int lines = (KIsAdjacent ? width_ : depth) - line_;
    const int elements = (KIsAdjacent ? depth : width_) - element_;
    if (by_quads_ && depth == Depth) {
      for_each<Width / 4, Width>(stage,
                                 [](uint32_t to, const char* from, int, int) { copy_async(to, from); });
    } else if (by_quads_) {
      for_each<Width / 4, Width>(stage, [&](uint32_t to, const char* from, int line, int) {
        copy_part_async(to, from, line < lines ? 16 : 0);
      });
    } else if (width_ == Width && depth == Depth) {
      for_each<lanes_a_line, lanes_a_line>(
          stage, [](uint32_t to, const char* from, int, int) { copy_word_async(to, from, true); });
    } else {
      for_each<lanes_a_line, lanes_a_line>(stage, [&](uint32_t to, const char* from, int line, int element) {
        copy_word_async(to, from, line < lines && element < elements);
      });
    }
    source_ += KIsAdjacent ? Depth : Depth * stride_;
  }

 private:
  /// A transposing warp takes 8 steps of 4 lines, which are whole sectors, and fall in 32 different banks.
  static constexpr int lanes_a_line = KIsAdjacent ? 8 : 32;

  __device__ static uint32_t place_of(int line, int element) {
    return sizeof(float) * (KIsAdjacent ? element * Pitch + line : line * Pitch + element);
  }

  /// Calls `copy` for each of this thread's pieces, where `Lanes` threads share a line and cover `Span`
  /// elements.
  template <int Lanes, int Span, typename Copy>
  __device__ void for_each(int stage, const Copy& copy) const {
    constexpr int lines_apart = Threads / Lanes;
    const float* source = source_;
#pragma unroll
    for (int line = 0; line < (KIsAdjacent ? Width : Depth);
         line += lines_apart, source += lines_apart * stride_) {
#pragma unroll
      for (int element = 0; element < (KIsAdjacent ? Depth : Width); element += Span) {
        copy(target_ + stage + place_of(line, element), reinterpret_cast<const char*>(source + element), line,
             element);
      }
    }
  }

  int64_t stride_;
  int width_;
  bool by_quads_;
  int line_;
  int element_;
  const float* source_;
  uint32_t target_;
};

template <int Rows, int Columns, int Depth, int PatchRows, int PatchColumns, int Stages, bool AIsRowMajor,
          bool BIsRowMajor>
__device__ void multiply_tile(const MatmulJob& job, float alpha, float beta, const float* a, const float* b,
                              void* c) {
  constexpr int threads = Rows / PatchRows * (Columns / PatchColumns);
  // A step of A and one of B share a line. The loop takes a few steps at a time, so that it stays in the
  // instruction cache however deep a panel is.
  constexpr int pitch = Rows + Columns + ring_padding;
  constexpr int unrolled = 8;
  constexpr int step_bytes = pitch * sizeof(float);
  constexpr int stage_bytes = Depth * step_bytes;
  extern __shared__ __align__(128) float ring[];

  const MatmulShare share = matmul_share(&job, blockIdx.x, Rows, Columns);
  const uint32_t address = __cvta_generic_to_shared(ring);
  PanelCopier<Rows, Depth, pitch, threads, AIsRowMajor> a_copier{a, job.a, share, share.row, job.m, address};
  PanelCopier<Columns, Depth, pitch, threads, !BIsRowMajor> b_copier{
      b, job.b, share, share.column, job.n, address + Rows * 4};
  Patch<float, Columns, PatchRows, PatchColumns> patch;

  int unfetched = static_cast<int>(share.steps);
  const auto fetch = [&](int stage) {
    if (unfetched > 0) {
      a_copier.fetch(stage, min(unfetched, Depth));
      b_copier.fetch(stage, min(unfetched, Depth));
    }
    unfetched -= Depth;
    close_copy_group();
  };
  int place = 0;  // In the ring, in bytes.
  const auto read_vectors = [&](int step) {
    const float* line = shifted(ring, place) + step * pitch;
    patch.read(step, line + patch.row(), line + Rows + patch.column());
  };

#pragma unroll 1
  for (int stage = 0; stage < Stages; ++stage) fetch(stage * stage_bytes);
  AWAIT_COPY_GROUPS(Stages - 1);
  __syncthreads();
  read_vectors(0);

  int stage = 0;  // Where `place` is.
#pragma unroll 1
  for (int steps_left = static_cast<int>(share.steps); steps_left > 0; steps_left -= unrolled) {
#pragma unroll
    for (int step = 0; step < unrolled; ++step) {
      if (step == unrolled - 1 && (place += unrolled * step_bytes) == stage + stage_bytes) {
        // The stage's last vectors are in registers, so it can be filled again.
        AWAIT_COPY_GROUPS(Stages - 2);
        __syncthreads();
        fetch(stage);
        place = stage = place == Stages * stage_bytes ? 0 : place;
      }
      read_vectors((step + 1) % unrolled);
      patch.add_outer_product(step);
    }
  }
  patch.write(results_of<f32>(&job, c, share.output, alpha, beta), share);
}

}  // namespace

#define KERNEL(LAYOUT, A_ROW_MAJOR, B_ROW_MAJOR, ROWS, COLUMNS, DEPTH, PATCH_ROWS, PATCH_COLUMNS, STAGES, \
               BLOCKS, ...)                                                                               \
  extern "C" __global__ void __launch_bounds__(ROWS / PATCH_ROWS * (COLUMNS / PATCH_COLUMNS), BLOCKS)     \
      ring_##ROWS##x##COLUMNS##x##DEPTH##_##LAYOUT(const __grid_constant__ MatmulJob job, float alpha,    \
                                                   float beta, const float* a, const float* b, void* c,   \
                                                   const int* flag, int value) {                          \
    if (!holds(flag, value)) return;                                                                      \
    multiply_tile<ROWS, COLUMNS, DEPTH, PATCH_ROWS, PATCH_COLUMNS, STAGES, A_ROW_MAJOR, B_ROW_MAJOR>(     \
        job, alpha, beta, a, b, c);                                                                       \
  }
#define KERNELS(...) FOR_EACH_LAYOUT(KERNEL, __VA_ARGS__)
TROIKA_RING_TILES(KERNELS)

#endif
