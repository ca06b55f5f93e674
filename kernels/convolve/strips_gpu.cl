// Any filter on any number of channels, for any vendor's GPU.
//
// A work-group owns a tile of one channel. It loads the pixels under a chunk of the filter into local memory,
// borders and all, so the arithmetic has no special cases. A work-item owns a strip of 16 outputs in one row
// and slides along it in registers: four more pixels and four taps, each one 16-byte read, feed 64 FMAs.
// Adjacent items take different rows, which lie on different banks, and read the same taps.

#define LANES convolve_tile_rows
#define TEAMS (strip_threads / LANES)

// One channel of the image from pixel (top, left) on, which may be outside it.
INLINE void load_pixels(__local float* tile, int pitch, int rows, int columns, struct ConvolveJob job,
                        __global const float* channel, long top, long left) {
  const int team = (uint)get_local_id(0) / LANES;
  const bool rows_are_inside = top >= 0 && top + rows <= job.height;
  for (int column = (uint)get_local_id(0) % LANES; column < columns; column += LANES) {
    const long x = border_index(left + column, job.width, job.border);
    if (rows_are_inside && x >= 0) {
#pragma unroll 4
      for (int row = team; row < rows; row += TEAMS) {
        tile[row * pitch + column] = channel[(top + row) * job.image_stride + x * job.channels];
      }
    } else {
      for (int row = team; row < rows; row += TEAMS) {
        const long y = border_index(top + row, job.height, job.border);
        tile[row * pitch + column] =
            x < 0 || y < 0 ? job.border_value : channel[y * job.image_stride + x * job.channels];
      }
    }
  }
}

INLINE void read_quad(float* target, __local const float* source) {
  const float4 quad = *(__local const float4*)source;
  target[0] = quad.x;
  target[1] = quad.y;
  target[2] = quad.z;
  target[3] = quad.w;
}

// Applies the first `count` taps of a row, or strip_columns of them. Taps beyond are skipped rather than
// zero, since zero times a NaN would spread it.
INLINE void apply_taps(float* sums, __local const float* pixels, __local const float* taps, int count) {
  float window[2 * strip_columns];
  float weights[4];
#pragma unroll
  for (int x = 0; x < strip_columns; x += 4) read_quad(window + x, pixels + x);
#pragma unroll
  for (int i = 0; i < strip_columns; ++i) {
    if (i >= count) break;
    if (i % 4 == 0) {
      read_quad(window + strip_columns + i, pixels + strip_columns + i);
      read_quad(weights, taps + i);
    }
#pragma unroll
    for (int x = 0; x < strip_columns; ++x) sums[x] = fma(weights[i % 4], window[x + i], sums[x]);
  }
}

__kernel __attribute__((reqd_work_group_size(strip_threads, 1, 1))) void convolve_strips(
    const struct ConvolveJob job, const struct ChunkedFilter filter, __global const float* restrict taps,
    __global const float* restrict image, __global float* restrict output, __local float4* quads) {
  __local float* chunk_taps = (__local float*)quads;
  __local float* tile = chunk_taps + filter.chunk_rows * filter.taps_pitch;

  // A tile's channels are neighbouring groups, so that they share the cache lines that they interleave in.
  const uint tiles_across = (job.width + convolve_tile_columns - 1) / convolve_tile_columns;
  const uint channel = (uint)get_group_id(0) % (uint)job.channels;
  const uint tile_index = (uint)get_group_id(0) / (uint)job.channels;
  const long top = (long)(tile_index / tiles_across) * convolve_tile_rows;
  const long left = (long)(tile_index % tiles_across) * convolve_tile_columns;
  const int lane = (uint)get_local_id(0) % LANES;
  const int team = (uint)get_local_id(0) / LANES;
  __local float* strip = tile + lane * filter.image_pitch + team * strip_columns;

  float sums[strip_columns] = {0};
  for (long j = 0; j < filter.rows; j += filter.chunk_rows) {
    for (long i = 0; i < filter.columns; i += filter.chunk_columns) {
      const int rows = min(filter.rows - j, (long)filter.chunk_rows);
      const int columns = min(filter.columns - i, (long)filter.chunk_columns);
      for (int row = team; row < rows; row += TEAMS) {
        for (int column = lane; column < columns; column += LANES) {
          chunk_taps[row * filter.taps_pitch + column] = taps[(j + row) * filter.columns + i + column];
        }
      }
      load_pixels(tile, filter.image_pitch, convolve_tile_rows + rows - 1,
                  convolve_tile_columns + columns - 1, job, image + job.image_offset + channel,
                  top + j - filter.above, left + i - filter.left);
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; column += strip_columns) {
          apply_taps(sums, strip + row * filter.image_pitch + column,
                     chunk_taps + row * filter.taps_pitch + column, columns - column);
        }
      }
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  }

  // Out through local memory, so that adjacent items write along a row.
#pragma unroll
  for (int x = 0; x < strip_columns; x += 4)
    *(__local float4*)(strip + x) = (float4)(sums[x], sums[x + 1], sums[x + 2], sums[x + 3]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int row = team; row < convolve_tile_rows && top + row < job.height; row += TEAMS) {
    __global float* target =
        output + job.output_offset + (top + row) * job.output_stride + left * job.channels + channel;
    for (int column = lane; column < convolve_tile_columns; column += LANES) {
      if (left + column < job.width) target[column * job.channels] = tile[row * filter.image_pitch + column];
    }
  }
}
