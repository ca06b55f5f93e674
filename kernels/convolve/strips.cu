// Any filter on any number of channels.
//
// A block owns a tile of one channel. It loads the pixels under a chunk of the filter into shared memory,
// borders and all, so the arithmetic has no special cases. A thread owns a strip of 16 outputs in one row and
// slides along it in registers: four more pixels and four taps, each one 16-byte read, feed 64 FMAs. The
// lanes of a warp take different rows, which lie on different banks, and read the same taps.
#include "kernels/convolve/border.h"
#include "kernels/convolve/job.h"

namespace {

constexpr int warps = strip_threads / 32;

/// One channel of the image from pixel (top, left) on, which may be outside it.
__device__ void load_pixels(float* tile, int pitch, int rows, int columns, const ConvolveJob& job,
                            const float* __restrict__ channel, int64_t top, int64_t left) {
  const bool rows_are_inside = top >= 0 && top + rows <= job.height;
  for (int column = threadIdx.x % 32; column < columns; column += 32) {
    const int64_t x = border_index(left + column, job.width, job.border);
    const float* source = channel + x * job.channels;
    if (rows_are_inside && x >= 0) {
#pragma unroll 4
      for (int row = threadIdx.x / 32; row < rows; row += warps)
        tile[row * pitch + column] = source[(top + row) * job.image_stride];
    } else {
      for (int row = threadIdx.x / 32; row < rows; row += warps) {
        const int64_t y = border_index(top + row, job.height, job.border);
        tile[row * pitch + column] = x < 0 || y < 0 ? job.border_value : source[y * job.image_stride];
      }
    }
  }
}

__device__ void move_quad(float* target, const float* source) {
  *reinterpret_cast<float4*>(target) = *reinterpret_cast<const float4*>(source);
}

/// Applies the first `count` taps of a row, or strip_columns of them. Taps beyond are skipped rather than
/// zero, since zero times a NaN would spread it.
__device__ void apply_taps(float (&sums)[strip_columns], const float* pixels, const float* taps, int count) {
  __align__(16) float window[2 * strip_columns];
  __align__(16) float weights[4];
#pragma unroll
  for (int x = 0; x < strip_columns; x += 4) move_quad(window + x, pixels + x);
#pragma unroll
  for (int i = 0; i < strip_columns; ++i) {
    if (i >= count) break;
    if (i % 4 == 0) {
      move_quad(window + strip_columns + i, pixels + strip_columns + i);
      move_quad(weights, taps + i);
    }
#pragma unroll
    for (int x = 0; x < strip_columns; ++x) sums[x] = fmaf(weights[i % 4], window[x + i], sums[x]);
  }
}

}  // namespace

extern "C" __global__ void __launch_bounds__(strip_threads, 4)
    convolve_strips(const ConvolveJob job, const ChunkedFilter filter, const float* __restrict__ taps,
                    const float* __restrict__ image, float* __restrict__ output) {
  extern __shared__ __align__(16) float chunk_taps[];
  float* tile = chunk_taps + filter.chunk_rows * filter.taps_pitch;

  // A tile's channels are neighbouring blocks, so that they share the cache lines that they interleave in.
  const auto channels = static_cast<unsigned>(job.channels);
  const auto tiles_across =
      static_cast<unsigned>((job.width + convolve_tile_columns - 1) / convolve_tile_columns);
  const unsigned channel = blockIdx.x % channels;
  const int64_t top = int64_t{blockIdx.x / channels / tiles_across} * convolve_tile_rows;
  const int64_t left = int64_t{blockIdx.x / channels % tiles_across} * convolve_tile_columns;
  const int lane = threadIdx.x % 32;
  const int warp = threadIdx.x / 32;
  float* strip = tile + lane * filter.image_pitch + warp * strip_columns;

  __align__(16) float sums[strip_columns] = {};
  for (int64_t j = 0; j < filter.rows; j += filter.chunk_rows) {
    for (int64_t i = 0; i < filter.columns; i += filter.chunk_columns) {
      const auto rows = static_cast<int>(min(filter.rows - j, int64_t{filter.chunk_rows}));
      const auto columns = static_cast<int>(min(filter.columns - i, int64_t{filter.chunk_columns}));
      for (int row = warp; row < rows; row += warps) {
        for (int column = lane; column < columns; column += 32) {
          chunk_taps[row * filter.taps_pitch + column] = taps[(j + row) * filter.columns + i + column];
        }
      }
      load_pixels(tile, filter.image_pitch, convolve_tile_rows + rows - 1,
                  convolve_tile_columns + columns - 1, job, image + job.image_offset + channel,
                  top + j - filter.above, left + i - filter.left);
      __syncthreads();
      for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; column += strip_columns) {
          apply_taps(sums, strip + row * filter.image_pitch + column,
                     chunk_taps + row * filter.taps_pitch + column, columns - column);
        }
      }
      __syncthreads();
    }
  }

  // Out through shared memory, so that a warp writes along a row.
#pragma unroll
  for (int x = 0; x < strip_columns; x += 4) move_quad(strip + x, sums + x);
  __syncthreads();
  for (int row = warp; row < convolve_tile_rows && top + row < job.height; row += warps) {
    float* target =
        output + job.output_offset + (top + row) * job.output_stride + left * job.channels + channel;
#pragma unroll
    for (int column = lane; column < convolve_tile_columns; column += 32) {
      if (left + column < job.width) target[column * job.channels] = tile[row * filter.image_pitch + column];
    }
  }
}
