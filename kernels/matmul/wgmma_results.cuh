// How a warp of the wgmma kernel gets its 16 rows of sums out of its registers and into C.
//
// A lane holds, for every 8 columns, two adjacent sums of one row and two of the row 8 below. They are
// gathered in boxes of shared memory that the warp has to itself, so warps never wait for each other.
#pragma once

#include "kernels/matmul/hopper.cuh"
#include "kernels/matmul/wgmma_layout.h"

namespace wgmma {

template <typename Element, int Columns, int Boxes>
class ResultWriter {
 public:
  __device__ explicit ResultWriter(uint32_t boxes) : boxes_{boxes} {}

  /// Hands alpha * sums to the copy engine, which writes them while the warp goes on to its next tile.
  template <typename T>
  __device__ void send(const CUtensorMap& map, hopper::Place place, float alpha, const float* sums) {
    constexpr int box_columns = line_bytes / sizeof(T);
#pragma unroll
    for (int column = 0; column < Columns; column += box_columns) {
      const uint32_t box = boxes_ + next_box_ * result_box_bytes;
      next_box_ = (next_box_ + 1) % Boxes;
      if (lane() == 0) hopper::await_stores<Boxes - 1>();
      __syncwarp();
      fill<T>(box, alpha, sums + column / 2);
      hopper::publish_to_copy_engine();
      __syncwarp();
      if (lane() == 0) hopper::store_box(map, {place.element + column, place.line, place.matrix}, box);
    }
  }

  /// Writes any C, with a lane to a column, and waits for nothing.
  __device__ void write(const Results<Element>& results, int64_t row, int64_t column,
                        const float* sums) const {
    const int rows = static_cast<int>(min(results.job->m - row, int64_t{result_box_lines}));
#pragma unroll 1
    for (int box = 0; box < Columns / 32; ++box) {
      // Registers cannot be indexed, and unrolling the whole loop would multiply the kernel's size.
#pragma unroll
      for (int i = 0; i < Columns / 32; ++i) {
        if (i == box) fill<float>(boxes_, 1, sums + i * 16);
      }
      __syncwarp();
      const int64_t x = column + box * 32 + lane();
      if (x < results.job->n) {
#pragma unroll 4
        for (int y = 0; y < rows; ++y) {
          const auto* sum =
              static_cast<const float*>(__cvta_shared_to_generic(boxes_ + swizzled(y, lane() * 4)));
          write_result(&results, row + y, x, *sum);
        }
      }
      __syncwarp();
    }
  }

  /// Shared memory must outlive the stores that read it.
  __device__ void finish() const {
    if (lane() == 0) hopper::await_stores<0>();
  }

 private:
  __device__ static unsigned lane() { return threadIdx.x % 32; }
  __device__ static unsigned swizzled(unsigned line, unsigned byte) {
    return line * line_bytes + (byte ^ line % 8 * 16);
  }

  template <typename T>
  __device__ static void fill(uint32_t box, float scale, const float* sums) {
#pragma unroll
    for (int i = 0; i < line_bytes / static_cast<int>(sizeof(T)) / 2; i += 2) {
      const uint32_t place =
          box + swizzled(lane() / 4, (i / 4 * 8 + lane() % 4 * 2) * sizeof(T)) + i % 4 * 4 * line_bytes;
      const float first = scale * sums[i];
      const float second = scale * sums[i + 1];
      if constexpr (std::is_same_v<T, f32>) {
        asm volatile("st.shared.v2.f32 [%0], {%1, %2};" ::"r"(place), "f"(first), "f"(second) : "memory");
      } else {
        uint32_t pair = 0;
        if constexpr (std::is_same_v<T, f16>)
          asm("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(pair) : "f"(first), "f"(second));
        if constexpr (std::is_same_v<T, bf16>)
          asm("cvt.rn.bf16x2.f32 %0, %2, %1;" : "=r"(pair) : "f"(first), "f"(second));
        asm volatile("st.shared.b32 [%0], %1;" ::"r"(place), "r"(pair) : "memory");
      }
    }
  }

  uint32_t boxes_;
  unsigned next_box_ = 0;
};

}  // namespace wgmma
