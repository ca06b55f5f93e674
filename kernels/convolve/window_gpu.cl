// Small square filters on one channel of f32, at the speed of a copy, for any vendor's GPU.
//
// A work-item owns 4 columns by 8 rows of the output, in registers. It reads each input row that they need
// once, as three 16-byte loads, and adds it into every output row that it touches. Neighbours' overlapping
// loads meet in the cache, so there is no local memory and no barrier. Only items at the image's edge look up
// borders.
//
// Defined by the host: SIDE.

#define RADIUS (SIDE / 2)
#define SPAN (SIDE + 3)
#define ITEMS_ACROSS (window_tile_columns / 4)

// `centre` points at the work-item's first column, well inside the image.
INLINE void read_inner_row(float* pixels, __global const float* centre) {
  const float4 left = ((__global const float4*)centre)[-1];
  const float4 own = ((__global const float4*)centre)[0];
  const float4 right = ((__global const float4*)centre)[1];
  const float wide[12] = {left.x, left.y, left.z,  left.w,  own.x,   own.y,
                          own.z,  own.w,  right.x, right.y, right.z, right.w};
#pragma unroll
  for (int i = 0; i < SPAN; ++i) pixels[i] = wide[4 - RADIUS + i];
}

// Every load is made, from a clamped place if need be, so that none waits behind a branch.
INLINE void read_edge_row(float* pixels, struct WindowJob job, const struct Window* window,
                          __global const float* image, int row, int left) {
  const int y = fold_index(window->rows, row);
  __global const float* line = image + max(y, 0) * job.image_stride;
#pragma unroll
  for (int i = 0; i < SPAN; ++i) {
    const int x = fold_index(window->columns, left + i);
    const float pixel = line[max(x, 0)];
    pixels[i] = (y | x) < 0 ? job.border_value : pixel;
  }
}

INLINE void write_edge_row(__global float* target, float4 sums, int count) {
  target[0] = sums.x;
  if (count > 1) target[1] = sums.y;
  if (count > 2) target[2] = sums.z;
  if (count > 3) target[3] = sums.w;
}

// Feeds one input row to the pipeline, whose stage j holds an output row that has had the filter's rows 0 to
// j.
INLINE void advance(float4* stages, const float* pixels, const float* taps) {
#pragma unroll
  for (int j = SIDE - 1; j >= 0; --j) {
    float4 sums = j > 0 ? stages[j - 1] : (float4)0;
#pragma unroll
    for (int i = 0; i < SIDE; ++i) {
      const float4 under = (float4)(pixels[i], pixels[i + 1], pixels[i + 2], pixels[i + 3]);
      sums = fma((float4)taps[j * SIDE + i], under, sums);
    }
    stages[j] = sums;
  }
}

__kernel __attribute__((reqd_work_group_size(window_threads, 1, 1))) void convolve_window(
    const struct WindowJob job, const struct Window window, __global const float* restrict image,
    __global float* restrict output) {
  const uint tile = get_group_id(0);
  const uint item = get_local_id(0);
  const int left = tile % job.tiles_across * window_tile_columns;
  const int x = left + item % ITEMS_ACROSS * 4;
  const int top = tile / job.tiles_across * window_tile_rows;
  const int y = top + item / ITEMS_ACROSS * window_rows;

  image += job.image_offset + (long)get_group_id(1) * job.image_batch_stride;
  output += job.output_offset + (long)get_group_id(1) * job.output_batch_stride + y * job.output_stride + x;
  float4 stages[SIDE] = {0};
  float pixels[SPAN];

  // The compiler can see that a whole group agrees on this, and may then keep the taps out of the items'
  // registers.
  if (left > 0 && left + window_tile_columns + 4 <= job.width && top > 0 &&
      top + window_tile_rows + RADIUS <= job.height) {
    // Unrolled in full, the stages that lead to no output compile to nothing.
#pragma unroll
    for (int row = 1 - SIDE; row < window_rows; ++row) {
      read_inner_row(pixels, image + (y + row + RADIUS) * job.image_stride + x);
      advance(stages, pixels, window.taps);
      if (row >= 0) *(__global float4*)(output + row * job.output_stride) = stages[SIDE - 1];
    }
  } else if (x < job.width && y < job.height) {
    // Rolled up, or this path would set the whole kernel's need for registers.
#pragma unroll 1
    for (int row = 1 - SIDE; row < window_rows; ++row) {
      read_edge_row(pixels, job, &window, image, y + row + RADIUS, x - RADIUS);
      advance(stages, pixels, window.taps);
      if (row >= 0 && y + row < job.height)
        write_edge_row(output + row * job.output_stride, stages[SIDE - 1], job.width - x);
    }
  }
}
