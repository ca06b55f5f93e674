// Matmul on Hopper's tensor cores, with wgmma and the tensor copy engine.
//
// One block stays on each multiprocessor and takes tile after tile. One of its threads only loads: it keeps a
// ring of stages in shared memory full, running ahead into the next tile while the others write this one's
// results. Each other warpgroup owns 64 rows of the tile, and its wgmma reads both operands straight from the
// ring. Two barriers a stage, `full` and `empty`, are all that orders them. Launched in clusters of two,
// blocks take tiles one above the other, and each loads half of the B that they share, for both.
//
// For Precision::split, A and B arrive as three bf16 parts each, and the block goes along k six times, once
// for each product of parts that f32 can see. Tensor cores truncate as they add. That is harmless in the five
// small products, but the largest leaves them after every stage, and is added up by the FMA units, which
// round.
#ifdef __CUDA_ARCH_FEAT_SM90_ALL

#include "kernels/matmul/cuda_tiles.h"
#include "kernels/matmul/wgmma_results.cuh"

namespace {

using namespace hopper;
using namespace wgmma;

enum Precision { full, tf32, split };

/// One role's position in the ring of stages.
template <int Stages, int StageBytes>
class Ring {
 public:
  __device__ Ring(uint32_t stages, uint32_t barriers) : stages_{stages}, barriers_{barriers} {}

  __device__ uint32_t stage() const { return stages_ + index_ * StageBytes; }
  __device__ Barrier full() const { return {barriers_ + index_ * 16}; }
  __device__ Barrier empty() const { return {barriers_ + index_ * 16 + 8}; }
  __device__ void await_full() const { full().wait(lap_); }
  __device__ void await_empty() const { empty().wait(lap_ ^ 1); }

  __device__ void advance() {
    if (++index_ == Stages) {
      index_ = 0;
      lap_ ^= 1;
    }
  }

 private:
  uint32_t stages_;
  uint32_t barriers_;
  unsigned index_ = 0;
  unsigned lap_ = 0;
};

template <typename Element, Precision Mode, int Rows, int Columns, int Stages, int StagingBoxes,
          bool AIsRowMajor, bool BIsRowMajor>
struct Tiles {
  using Operand = std::conditional_t<Mode == split, bf16, Element>;
  static constexpr int depth = line_bytes / sizeof(Operand);
  static constexpr int a_bytes = Rows * line_bytes;
  static constexpr int stage_bytes = (Rows + Columns) * line_bytes;
  static constexpr int warps = Rows / result_box_lines;
  static constexpr int passes = Mode == split ? 6 : 1;
  using Stage = Ring<Stages, stage_bytes>;

  /// Calls `work` with each share of this block, and the number of its panels along k.
  template <typename Work>
  __device__ static void for_each_share(const MatmulJob& job, const Work& work) {
    const unsigned blocks = cluster_blocks();
    for (unsigned index = blockIdx.x / blocks; index < job.shares; index += gridDim.x / blocks) {
      MatmulShare share = matmul_share(&job, index, Rows * blocks, Columns);
      share.row += blockIdx.x % blocks * Rows;
      work(share, (static_cast<int>(share.steps) + depth - 1) / depth);
    }
  }

  __device__ static Place place_of(bool along_k, int across, int step, int matrix) {
    return along_k ? Place{step, across, matrix} : Place{across, step, matrix};
  }

  __device__ static void load(const MatmulJob& job, const CUtensorMap& a, const CUtensorMap& b, Stage ring) {
    const bool is_paired = cluster_blocks() == 2;
    for_each_share(job, [&](const MatmulShare& share, int panels) {
      for (int pass = 0; pass < passes; ++pass) {
        // Digit `pass` of `order`, from the right, is the operand's part. The smallest products come first.
        const auto matrix_of = [&](const MatmulLines& lines, int order) {
          const int matrix = lines.batch_stride == 0 ? 0 : static_cast<int>(share.input);
          return Mode == split ? matrix * parts + (order >> 4 * pass & 15) : matrix;
        };
        const int a_matrix = matrix_of(job.a, 0x001102);
        const int b_matrix = matrix_of(job.b, 0x010120);
        for (int panel = 0; panel < panels; ++panel, ring.advance()) {
          const int step = static_cast<int>(share.first_step) + panel * depth;
          ring.await_empty();
          ring.full().arrive_and_expect(stage_bytes);
#pragma unroll
          for (int row = 0; row < Rows; row += box_lines) {
            const Place place = place_of(AIsRowMajor, static_cast<int>(share.row) + row, step, a_matrix);
            load_box(ring.stage() + row * line_bytes, a, place, ring.full());
          }
#pragma unroll
          for (int column = 0; column < Columns; column += box_lines) {
            const Place place =
                place_of(!BIsRowMajor, static_cast<int>(share.column) + column, step, b_matrix);
            const uint32_t target = ring.stage() + a_bytes + column * line_bytes;
            if (!is_paired) {
              load_box(target, b, place, ring.full());
            } else if (column / box_lines % 2 == blockIdx.x % 2) {
              load_box_for_pair(target, b, place, ring.full());
            }
          }
        }
      }
    });
    // The other block of a pair arrives at this one's barriers, which must be there until it has.
    for (int i = 0; is_paired && i < Stages; ++i, ring.advance()) ring.await_empty();
  }

  /// Starts the products of one stage, for this warpgroup's rows and the columns from `column` on.
  template <int Count>
  __device__ static void start_panel(float (&sums)[Count], uint32_t stage, int row, int column, bool adds) {
    const uint64_t a = describe(stage + row * line_bytes, box_bytes);
    const uint64_t b = describe(stage + a_bytes + column * line_bytes, box_bytes);
    // An instruction takes 32 bytes of each line, or 16 whole lines.
    constexpr int a_step = (AIsRowMajor ? 32 : 16 * line_bytes) / 16;
    constexpr int b_step = (BIsRowMajor ? 16 * line_bytes : 32) / 16;
    open_products();
#pragma unroll
    for (int i = 0; i < line_bytes / 32; ++i) {
      start_product<Operand, AIsRowMajor, !BIsRowMajor>(sums, a + i * a_step, b + i * b_step, adds || i > 0);
    }
    close_products();
  }

  /// Tells the loaders that this warp has read a stage.
  __device__ static void release(Barrier empty) {
    const unsigned lane = threadIdx.x % 32;
    if (cluster_blocks() == 1) {
      if (lane == 0) empty.arrive();
    } else if (lane < 2) {
      empty.arrive_in(lane);
    }
  }

  /// Adds the next `panels` stages to the sums, which stay in the tensor cores throughout.
  __device__ static void multiply(float (&sums)[Columns / 2], Stage& ring, int row, int panels) {
    Barrier previous{};
    pin(sums);
#pragma unroll 1
    for (int panel = 0; panel < panels; ++panel, ring.advance()) {
      ring.await_full();
      start_panel(sums, ring.stage(), row, 0, true);
      await_products<1>();  // Those of the stage before, so the tensor cores always have the next ones
                            // queued.
      if (panel > 0) release(previous);
      previous = ring.empty();
    }
    await_products<0>();
    pin(sums);
    release(previous);
  }

  /// Adds the next `panels` stages to the sums, outside the tensor cores. Registers allow 128 columns at
  /// once.
  __device__ static void add_rounding(float (&sums)[Columns / 2], Stage& ring, int row, int panels) {
    constexpr int part_columns = 128;
    float part[part_columns / 2] = {};
#pragma unroll 1
    for (int panel = 0; panel < panels; ++panel, ring.advance()) {
      ring.await_full();
#pragma unroll
      for (int column = 0; column < Columns; column += part_columns) {
        start_panel(part, ring.stage(), row, column, false);
        await_products<0>();
        pin(part);
        if (column + part_columns == Columns) release(ring.empty());
#pragma unroll
        for (int i = 0; i < part_columns / 2; ++i) sums[column / 2 + i] += part[i];
      }
    }
  }

  /// `c_map` is null where the copy engine cannot write C.
  __device__ static void compute(const MatmulJob& job, float alpha, float beta, void* c,
                                 const CUtensorMap* c_map, Stage ring, uint32_t staging, int warp) {
    ResultWriter<Element, Columns, StagingBoxes> writer{staging + warp * StagingBoxes * result_box_bytes};
    for_each_share(job, [&](const MatmulShare& share, int panels) {
      float sums[Columns / 2] = {};
      multiply(sums, ring, warp / 4 * 64, Mode == split ? panels * (passes - 1) : panels);
      if constexpr (Mode == split) add_rounding(sums, ring, warp / 4 * 64, panels);

      const int64_t row = share.row + warp * result_box_lines;
      const Place place{static_cast<int>(share.column), static_cast<int>(row),
                        static_cast<int>(share.output)};
      const Results results = results_of<Element>(&job, c, share.output, alpha, beta);
      if (c_map == nullptr) {
        writer.write(results, row, share.column, sums);
      } else if (results.is_narrow()) {
        writer.template send<Element>(*c_map, place, alpha, sums);
      } else {
        writer.template send<f32>(*c_map, place, alpha, sums);
      }
    });
    writer.finish();
  }

  __device__ static void run(const MatmulJob& job, float alpha, float beta, const CUtensorMap& a,
                             const CUtensorMap& b, const CUtensorMap* c_map, void* c) {
    extern __shared__ char memory[];
    const uint32_t stages = (__cvta_generic_to_shared(memory) + alignment - 1) / alignment * alignment;
    const uint32_t staging = stages + Stages * stage_bytes;
    const Stage ring{stages, staging + warps * StagingBoxes * result_box_bytes};

    if (threadIdx.x == 0) {
      prefetch(a);
      prefetch(b);
      if (c_map != nullptr) prefetch(*c_map);
      Stage each = ring;
      for (int i = 0; i < Stages; ++i, each.advance()) {
        each.full().set_up(1);
        each.empty().set_up(warps * cluster_blocks());
      }
      publish_to_copy_engine();
    }
    __syncthreads();
    if (cluster_blocks() > 1) synchronise_cluster();

    // The shuffle shows the compiler that a warp agrees on this, so that descriptors stay in uniform
    // registers.
    const int warp = __shfl_sync(~0U, threadIdx.x / 32, 0);
    constexpr bool moves_registers = Rows == 128 && (Columns > 128 || Mode == split);
    if (warp >= warps) {
      if constexpr (moves_registers) shrink_registers<40>();
      if (threadIdx.x == warps * 32) load(job, a, b, ring);
    } else {
      if constexpr (moves_registers) grow_registers<232>();
      compute(job, alpha, beta, c, c_map, ring, staging, warp);
    }
  }
};

}  // namespace

#define KERNEL(LAYOUT, A_ROW_MAJOR, B_ROW_MAJOR, TYPE, PRECISION, ROWS, COLUMNS, STAGES, STAGING_BOXES, ...) \
  extern "C" __global__ void __launch_bounds__(block_threads(ROWS), 1)                                       \
      wgmma_##TYPE##_##PRECISION##_##ROWS##x##COLUMNS##_##STAGES##_##LAYOUT(                                 \
          const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,                      \
          const __grid_constant__ CUtensorMap c_map, const __grid_constant__ MatmulJob job, float alpha,     \
          float beta, int has_c_map, void* c, const int* flag, int value) {                                  \
    if (PRECISION == split && !holds(flag, value)) return;                                                   \
    Tiles<TYPE, PRECISION, ROWS, COLUMNS, STAGES, STAGING_BOXES, A_ROW_MAJOR, B_ROW_MAJOR>::run(             \
        job, alpha, beta, a, b, has_c_map != 0 ? &c_map : nullptr, c);                                       \
  }
#define KERNELS_full(...) FOR_EACH_LAYOUT(KERNEL, __VA_ARGS__)
#define KERNELS_split(...) FOR_EACH_LAYOUT(KERNEL, __VA_ARGS__)
#define KERNELS_tf32(...) KERNEL(rc, true, false, __VA_ARGS__)
#define KERNELS(TYPE, PRECISION, ...) KERNELS_##PRECISION(TYPE, PRECISION, __VA_ARGS__)
TROIKA_WGMMA_TILES(KERNELS)

#endif
