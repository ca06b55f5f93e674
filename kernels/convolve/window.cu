// Small square filters on one channel of f32, at the speed of a copy.
//
// A thread owns 4 columns by 8 rows of the output, in registers. It reads each input row that they need once,
// as three 16-byte loads, and adds it into every output row that it touches. Neighbours' overlapping loads
// meet in the L1 cache, so there is no shared memory and no barrier. Only threads at the image's edge look up
// borders.
#include "kernels/convolve/window_job.h"

namespace {

/// Rows of a window that lies wholly inside the image.
template <int Side>
struct InnerRows {
  __device__ void read(int row, float (&pixels)[Side + 3]) const {
    const auto* quads = reinterpret_cast<const float4*>(corner + row * stride);
    __align__(16) float wide[12];
#pragma unroll
    for (int i = 0; i < 3; ++i) reinterpret_cast<float4*>(wide)[i] = quads[i - 1];
#pragma unroll
    for (int i = 0; i < Side + 3; ++i) pixels[i] = wide[4 - Side / 2 + i];
  }

  const float* corner;  ///< In the window's first row, above the thread's first column.
  int64_t stride;
};

/// Rows of any window. Every load is made, from a clamped place if need be, so that none waits behind a
/// branch.
template <int Side>
struct EdgeRows {
  __device__ void read(int row, float (&pixels)[Side + 3]) const {
    const int y = fold_index(window.rows, top + row);
    const float* line = origin + max(y, 0) * job.image_stride;
#pragma unroll
    for (int i = 0; i < Side + 3; ++i) {
      const int x = fold_index(window.columns, left + i);
      const float pixel = line[max(x, 0)];
      pixels[i] = (y | x) < 0 ? job.border_value : pixel;
    }
  }

  const WindowJob& job;
  const Window& window;
  const float* origin;
  int top;
  int left;
};

/// Calls `write(row, sums)` as each output row is complete. Stage j of the pipeline holds an output row that
/// has had the filter's rows 0 to j. Unrolled in full, the stages that lead to no output compile to nothing.
template <int Side, int Unroll, typename Rows, typename Write>
__device__ void slide(const Rows& rows, const Window& window, const Write& write) {
  float stages[Side][4] = {};
#pragma unroll Unroll
  for (int row = 0; row < window_rows + Side - 1; ++row) {
    float pixels[Side + 3];
    rows.read(row, pixels);
#pragma unroll
    for (int j = Side - 1; j >= 0; --j) {
#pragma unroll
      for (int x = 0; x < 4; ++x) {
        float sum = j > 0 ? stages[j - 1][x] : 0;
#pragma unroll
        for (int i = 0; i < Side; ++i) sum = fmaf(window.taps[j * Side + i], pixels[x + i], sum);
        stages[j][x] = sum;
      }
    }
    if (row >= Side - 1) write(row - (Side - 1), stages[Side - 1]);
  }
}

template <int Side>
__device__ void convolve_window(const WindowJob& job, const Window& window, const float* __restrict__ image,
                                float* __restrict__ output) {
  constexpr int threads_across = window_tile_columns / 4;
  const int left = blockIdx.x % job.tiles_across * window_tile_columns;
  const int x = left + threadIdx.x % threads_across * 4;
  const int top = blockIdx.x / job.tiles_across * window_tile_rows;
  const int y = top + threadIdx.x / threads_across * window_rows;
  image += job.image_offset + blockIdx.y * job.image_batch_stride;
  float* target =
      output + job.output_offset + blockIdx.y * job.output_batch_stride + y * job.output_stride + x;

  // The compiler can see that a whole block agrees on this, and only then keeps the taps out of the threads'
  // registers.
  if (left > 0 && left + window_tile_columns + 4 <= job.width && top > 0 &&
      top + window_tile_rows + Side / 2 <= job.height) {
    const InnerRows<Side> rows{image + (y - Side / 2) * job.image_stride + x, job.image_stride};
    slide<Side, window_rows + Side - 1>(rows, window, [&](int row, const float(&sums)[4]) {
      // The compiler splits a plain assignment into four stores.
      __stwb(reinterpret_cast<float4*>(target + row * job.output_stride),
             {sums[0], sums[1], sums[2], sums[3]});
    });
  } else if (x < job.width && y < job.height) {
    const EdgeRows<Side> rows{job, window, image, y - Side / 2, x - Side / 2};
    // Rolled up, or this path would set the whole kernel's need for registers.
    slide<Side, 1>(rows, window, [&](int row, const float(&sums)[4]) {
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        if (y + row < job.height && x + i < job.width) target[row * job.output_stride + i] = sums[i];
      }
    });
  }
}

}  // namespace

#define WINDOW_KERNEL(SIDE)                                                                             \
  extern "C" __global__ void __launch_bounds__(window_threads)                                          \
      convolve_window_##SIDE(const WindowJob job, const Window window, const float* __restrict__ image, \
                             float* __restrict__ output) {                                              \
    convolve_window<SIDE>(job, window, image, output);                                                  \
  }

WINDOW_KERNEL(5)
WINDOW_KERNEL(7)
WINDOW_KERNEL(9)
