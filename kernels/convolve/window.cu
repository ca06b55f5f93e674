// Small square filters on one channel, at the speed of a copy.
//
// A thread owns 4 columns by 8 rows of the output, in registers. It reads each input row that they need once,
// as three 16-byte loads, and adds it into every output row that it touches. Neighbours' overlapping loads
// meet in the L1 cache, so there is no shared memory and no barrier. Only threads at the image's edge look up
// borders.
#include "kernels/convolve/border.h"
#include "kernels/convolve/job.h"

namespace {

/// Rows of a window that lies wholly inside an aligned image.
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

/// Rows of any window.
template <int Side>
struct EdgeRows {
  __device__ EdgeRows(const ConvolveJob& of_job, const float* image, int64_t y, int64_t x)
      : job{of_job}, origin{image + job.image_offset}, top{y - Side / 2} {
#pragma unroll
    for (int i = 0; i < Side + 3; ++i)
      columns[i] = static_cast<int>(border_index(x - Side / 2 + i, job.width, job.border));
  }

  __device__ void read(int row, float (&pixels)[Side + 3]) const {
    const int64_t y = border_index(top + row, job.height, job.border);
    const float* line = origin + y * job.image_stride;
#pragma unroll
    for (int i = 0; i < Side + 3; ++i)
      pixels[i] = y < 0 || columns[i] < 0 ? job.border_value : line[columns[i]];
  }

  const ConvolveJob& job;
  const float* origin;
  int64_t top;
  int columns[Side + 3];
};

/// Calls `write(row, sums)` as each output row is complete.
template <int Side, typename Rows, typename Write>
__device__ void slide(const Rows& rows, const WindowTaps& taps, const Write& write) {
  float sums[window_rows][4] = {};
#pragma unroll
  for (int row = 0; row < window_rows + Side - 1; ++row) {
    float pixels[Side + 3];
    rows.read(row, pixels);
#pragma unroll
    for (int j = 0; j < Side; ++j) {
      if (row - j < 0 || row - j >= window_rows) continue;
#pragma unroll
      for (int i = 0; i < Side; ++i) {
#pragma unroll
        for (int x = 0; x < 4; ++x)
          sums[row - j][x] = fmaf(taps.at[j * Side + i], pixels[x + i], sums[row - j][x]);
      }
    }
    if (row >= Side - 1) write(row - (Side - 1), sums[row - (Side - 1)]);
  }
}

template <int Side>
__device__ void convolve_window(const ConvolveJob& job, const WindowTaps& taps,
                                const float* __restrict__ image, float* __restrict__ output) {
  constexpr int threads_across = convolve_tile_columns / 4;
  const auto tiles_across =
      static_cast<unsigned>((job.width + convolve_tile_columns - 1) / convolve_tile_columns);
  const int64_t left = int64_t{blockIdx.x % tiles_across} * convolve_tile_columns;
  const int64_t x = left + threadIdx.x % threads_across * 4;
  const int64_t y =
      int64_t{blockIdx.x / tiles_across} * convolve_tile_rows + threadIdx.x / threads_across * window_rows;
  if (x >= job.width || y >= job.height) return;
  float* target = output + job.output_offset + y * job.output_stride + x;

  // The same for a whole warp, which would otherwise take both paths.
  const bool is_inner = job.aligned != 0 && left > 0 && left + convolve_tile_columns + 4 <= job.width &&
                        y >= Side / 2 && y + window_rows + Side / 2 <= job.height;
  if (is_inner) {
    const InnerRows<Side> rows{image + job.image_offset + (y - Side / 2) * job.image_stride + x,
                               job.image_stride};
    slide<Side>(rows, taps, [&](int row, const float(&sums)[4]) {
      *reinterpret_cast<float4*>(target + row * job.output_stride) = {sums[0], sums[1], sums[2], sums[3]};
    });
  } else {
    slide<Side>(EdgeRows<Side>{job, image, y, x}, taps, [&](int row, const float(&sums)[4]) {
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        if (y + row < job.height && x + i < job.width) target[row * job.output_stride + i] = sums[i];
      }
    });
  }
}

}  // namespace

#define WINDOW_KERNEL(SIDE)                                                                                 \
  extern "C" __global__ void __launch_bounds__(window_threads)                                              \
      convolve_window_##SIDE(const ConvolveJob job, const WindowTaps taps, const float* __restrict__ image, \
                             float* __restrict__ output) {                                                  \
    convolve_window<SIDE>(job, taps, image, output);                                                        \
  }

WINDOW_KERNEL(3)
WINDOW_KERNEL(5)
WINDOW_KERNEL(7)
WINDOW_KERNEL(9)
