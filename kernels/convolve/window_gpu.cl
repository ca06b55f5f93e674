// Small square filters on one channel, at the speed of a copy, for any vendor's GPU.
//
// A work-item owns 4 columns by 8 rows of the output, in registers. It reads each input row that they need
// once, as three 16-byte loads, and adds it into every output row that it touches. Neighbours' overlapping
// loads meet in the cache, so there is no local memory and no barrier. Only items at the image's edge look up
// borders.
//
// Defined by the host: SIDE.

#define RADIUS (SIDE / 2)
#define SPAN (SIDE + 3)
#define ITEMS_ACROSS (convolve_tile_columns / 4)

// `centre` points at the work-item's first column, well inside an aligned image.
INLINE void read_inner_row(float* pixels, __global const float* centre) {
  const float4 left = ((__global const float4*)centre)[-1];
  const float4 own = ((__global const float4*)centre)[0];
  const float4 right = ((__global const float4*)centre)[1];
  const float wide[12] = {left.x, left.y, left.z,  left.w,  own.x,   own.y,
                          own.z,  own.w,  right.x, right.y, right.z, right.w};
#pragma unroll
  for (int i = 0; i < SPAN; ++i) pixels[i] = wide[4 - RADIUS + i];
}

INLINE void read_edge_row(float* pixels, struct ConvolveJob job, __global const float* image, long row,
                          const int* columns) {
  const long y = border_index(row, job.height, job.border);
#pragma unroll
  for (int i = 0; i < SPAN; ++i)
    pixels[i] = y < 0 || columns[i] < 0 ? job.border_value : image[y * job.image_stride + columns[i]];
}

INLINE void write_edge_row(__global float* target, float4 sums, long count) {
  target[0] = sums.x;
  if (count > 1) target[1] = sums.y;
  if (count > 2) target[2] = sums.z;
  if (count > 3) target[3] = sums.w;
}

// `is_inner` is a constant wherever this is called.
INLINE void slide(bool is_inner, struct ConvolveJob job, const float* taps,
                  __global const float* restrict image, __global float* restrict output, long y, long x) {
  int columns[SPAN];
#pragma unroll
  for (int i = 0; i < SPAN; ++i)
    columns[i] = is_inner ? 0 : border_index(x - RADIUS + i, job.width, job.border);

  float4 sums[window_rows] = {0};
#pragma unroll
  for (int row = 0; row < window_rows + SIDE - 1; ++row) {
    float pixels[SPAN];
    if (is_inner) {
      read_inner_row(pixels, image + (y - RADIUS + row) * job.image_stride + x);
    } else {
      read_edge_row(pixels, job, image, y - RADIUS + row, columns);
    }
#pragma unroll
    for (int j = 0; j < SIDE; ++j) {
      if (row - j < 0 || row - j >= window_rows) continue;
#pragma unroll
      for (int i = 0; i < SIDE; ++i) {
        const float4 under = (float4)(pixels[i], pixels[i + 1], pixels[i + 2], pixels[i + 3]);
        sums[row - j] = fma((float4)taps[j * SIDE + i], under, sums[row - j]);
      }
    }

    const int complete = row - (SIDE - 1);
    if (complete < 0) continue;
    __global float* target = output + (y + complete) * job.output_stride + x;
    if (is_inner) {
      *(__global float4*)target = sums[complete];
    } else if (y + complete < job.height) {
      write_edge_row(target, sums[complete], job.width - x);
    }
  }
}

__kernel __attribute__((reqd_work_group_size(window_threads, 1, 1))) void convolve_window(
    const struct ConvolveJob job, const struct WindowTaps taps, __global const float* restrict image,
    __global float* restrict output) {
  const uint tiles_across = (job.width + convolve_tile_columns - 1) / convolve_tile_columns;
  const uint tile = get_group_id(0);
  const uint item = get_local_id(0);
  const long left = (long)(tile % tiles_across) * convolve_tile_columns;
  const long x = left + item % ITEMS_ACROSS * 4;
  const long y = (long)(tile / tiles_across) * convolve_tile_rows + item / ITEMS_ACROSS * window_rows;
  if (x >= job.width || y >= job.height) return;

  // The same for a whole row of items, which would otherwise take both paths.
  if (job.aligned && left > 0 && left + convolve_tile_columns + 4 <= job.width && y >= RADIUS &&
      y + window_rows + RADIUS <= job.height) {
    slide(true, job, taps.at, image + job.image_offset, output + job.output_offset, y, x);
  } else {
    slide(false, job, taps.at, image + job.image_offset, output + job.output_offset, y, x);
  }
}
