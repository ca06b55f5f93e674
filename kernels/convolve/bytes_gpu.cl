// Small square filters on u8 images, for any vendor's GPU. A pixel is so cheap to move that every instruction
// counts.
//
// A work-item owns a run of 16 bytes in each row of a band, whichever channels they are, and walks down it.
// It reads each row once, in three wide loads that are issued a row ahead, and adds it into every output row
// that it touches. Those wait in registers, so there is no local memory and no barrier. Each band has one
// more group for the few bytes at its left and right edge, an item to a byte, so that no other waits for
// them.
//
// Defined by the host: SIDE and CHANNELS.

#define RADIUS (SIDE / 2)
#define MARGIN (bytes_run / 2)

// A work-item's run, between two margins, in the last row that output row `y` needs.
INLINE uint8 read_run(struct WindowJob job, const struct Window* window, __global const uchar* image, int y) {
  const int row = fold_index(window->rows, y + RADIUS);
  if (row < 0) return (uint8)((uint)job.border_value * 0x01010101);
  __global const uchar* run = image + row * job.image_stride;
  return (uint8)(*(__global const uint2*)(run - MARGIN), *(__global const uint4*)run,
                 *(__global const uint2*)(run + bytes_run));
}

// In the last place of 2^23, a byte is converted by a subtraction, which is faster than the conversion unit.
INLINE void unpack(float* pixels, uint8 bytes) {
  const uint word[8] = {bytes.s0, bytes.s1, bytes.s2, bytes.s3, bytes.s4, bytes.s5, bytes.s6, bytes.s7};
#pragma unroll
  for (int i = 0; i < bytes_run + 2 * MARGIN; ++i) {
    pixels[i] = as_float((word[i / 4] >> i % 4 * 8 & 0xFF) | 0x4B000000) - 0x1p23F;
  }
}

INLINE uint to_word(const float* sums) {
  return as_uint(convert_uchar4_sat_rte((float4)(sums[0], sums[1], sums[2], sums[3])));
}

// Feeds one row of pixels, `step` apart, to a pipeline whose stage j holds an output that has had the
// filter's rows 0 to j. Returns the output that is complete.
INLINE float advance(float* stages, const float* pixels, int step, const float* taps) {
#pragma unroll
  for (int j = SIDE - 1; j >= 0; --j) {
    float sum = j > 0 ? stages[j - 1] : 0;
#pragma unroll
    for (int i = 0; i < SIDE; ++i) sum = fma(taps[j * SIDE + i], pixels[i * step], sum);
    stages[j] = sum;
  }
  return stages[SIDE - 1];
}

// `image` and `output` point at the work-item's run in row 0.
INLINE void convolve_run(struct WindowJob job, const struct Window* window, __global const uchar* image,
                         __global uchar* output, int top, int bottom) {
  float stages[bytes_run][SIDE] = {{0}};
  uint8 next = read_run(job, window, image, top - SIDE + 1);
#pragma unroll 1
  for (int y = top - SIDE + 1; y < bottom; ++y) {
    float pixels[bytes_run + 2 * MARGIN];
    unpack(pixels, next);
    next = read_run(job, window, image, min(y + 1, bottom - 1));
    float sums[bytes_run];
#pragma unroll
    for (int x = 0; x < bytes_run; ++x) {
      sums[x] = advance(stages[x], pixels + MARGIN - RADIUS * CHANNELS + x, CHANNELS, window->taps);
    }
    const uint4 run = (uint4)(to_word(sums), to_word(sums + 4), to_word(sums + 8), to_word(sums + 12));
    if (y >= top) *(__global uint4*)(output + y * job.output_stride) = run;
  }
}

// The same for the one byte at `place` in each row.
INLINE void convolve_edge(struct WindowJob job, const struct Window* window, __global const uchar* image,
                          __global uchar* output, int top, int bottom, int place) {
  float stages[SIDE] = {0};
#pragma unroll 1
  for (int y = top - SIDE + 1; y < bottom; ++y) {
    const int row = fold_index(window->rows, y + RADIUS);
    float pixels[SIDE];
#pragma unroll
    for (int i = 0; i < SIDE; ++i) {
      const int x = fold_index(window->columns, place / CHANNELS + i - RADIUS);
      const float pixel = image[max(row, 0) * job.image_stride + max(x, 0) * CHANNELS + place % CHANNELS];
      pixels[i] = (row | x) < 0 ? job.border_value : pixel;
    }
    const float sum = advance(stages, pixels, 1, window->taps);
    if (y >= top) output[y * job.output_stride + place] = convert_uchar_sat_rte(sum);
  }
}

__kernel __attribute__((reqd_work_group_size(bytes_threads, 1, 1))) void convolve_bytes(
    const struct WindowJob job, const struct Window window, __global const uchar* restrict image,
    __global uchar* restrict output) {
  const int tile = (uint)get_group_id(0) % job.tiles_across;
  const int top = (uint)get_group_id(0) / job.tiles_across * job.tile_rows;
  const int bottom = min(top + job.tile_rows, job.height);
  const int item = get_local_id(0);
  const int end = end_of_inner_runs(job.width * CHANNELS);
  image += job.image_offset + (long)get_group_id(1) * job.image_batch_stride;
  output += job.output_offset + (long)get_group_id(1) * job.output_batch_stride;
  if (tile == 0) {
    const int place = item < bytes_run ? item : end + item - bytes_run;
    if (place < job.width * CHANNELS) convolve_edge(job, &window, image, output, top, bottom, place);
  } else {
    const int start = ((tile - 1) * bytes_threads + item) * bytes_run;
    if (start > 0 && start < end) convolve_run(job, &window, image + start, output + start, top, bottom);
  }
}
