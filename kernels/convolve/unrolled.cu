// Filters of up to 961 taps on any image of u8, u16 or f32, at nearly the rate of the FMA units.
//
// The tiles are those of dense.h: a thread owns one column, as a strip of 32 sums. But the taps are an
// argument, so they reach the FMAs from uniform registers, and the loop over a column of them is unrolled for
// each height. In such straight code each FMA reads only a pixel and a sum from the register file, and the
// compiler can keep those in different banks.
#define F64 0
#include "kernels/convolve/chunks.h"

namespace {

/// A taller chunk is applied in two parts.
constexpr int max_part_rows = strip / 2;

/// `Rows` taps from each of the chunk's columns, the first of them at index `tap`.
template <int Rows>
__device__ __forceinline__ void apply_part(float (&sums)[strip], const TileJob& job,
                                           const TapsArgument& filter, int tap, const float* pixels,
                                           int columns) {
#pragma unroll 1
  for (int column = 0; column < columns; ++column, tap += job.rows, pixels += job.group_channels) {
#pragma unroll
    for (int row = 0; row < strip + Rows - 1; ++row) {
      const float pixel = pixels[row * dense_pitch];
#pragma unroll
      for (int j = 0; j < Rows; ++j) {
        if (j <= row && row - j < strip) sums[row - j] = fmaf(pixel, filter.taps[tap + j], sums[row - j]);
      }
    }
  }
}

/// Finds the instance for `rows`, from Low to High, by bisection.
template <int Low, int High>
__device__ __forceinline__ void apply_rows(int rows, float (&sums)[strip], const TileJob& job,
                                           const TapsArgument& filter, int tap, const float* pixels,
                                           int columns) {
  constexpr int middle = (Low + High) / 2;
  if constexpr (Low == High) {
    apply_part<Low>(sums, job, filter, tap, pixels, columns);
  } else if (rows <= middle) {
    apply_rows<Low, middle>(rows, sums, job, filter, tap, pixels, columns);
  } else {
    apply_rows<middle + 1, High>(rows, sums, job, filter, tap, pixels, columns);
  }
}

}  // namespace

extern "C" __global__ void __launch_bounds__(dense_threads, 4)
    convolve_unrolled(const TileJob job, const float border_value,
                      const __grid_constant__ TapsArgument filter, const uint8_t* __restrict__ image,
                      uint8_t* __restrict__ output) {
  extern __shared__ __align__(16) int64_t row_offsets[];
  auto* pixels = reinterpret_cast<float*>(row_offsets + 2 * strip);
  const int thread = threadIdx.x;
  const Tile tile = tile_of(&job, blockIdx.x);

  float sums[strip] = {};
  for (Chunk chunk = chunk_at(&job, 0, 0); chunk.rows > 0; chunk = chunk_after(&job, chunk)) {
    list_rows(row_offsets, &job, tile, chunk, thread);
    __syncthreads();
    load_pixels(pixels, long_batch, &job, border_value, image, row_offsets, tile, chunk, thread);
    __syncthreads();
    const int first_tap = chunk.left * job.rows + chunk.top;
    const int part_rows = chunk.rows <= max_part_rows ? chunk.rows : (chunk.rows + 1) / 2;
#pragma unroll 1
    for (int row = 0; row < chunk.rows; row += part_rows) {
      apply_rows<1, max_part_rows>(min(part_rows, chunk.rows - row), sums, job, filter, first_tap + row,
                                   pixels + row * dense_pitch + thread, chunk.columns);
    }
  }
  store_column(&job, output, tile, thread, sums);
}
