// Small square filters on u8 images, for any vendor's GPU. A pixel is so cheap to move that every instruction
// counts.
//
// A work-item owns 16 bytes of each row in a band, whichever channels they are, and walks down it. It reads
// each row once, in three wide loads that are issued a row ahead, and adds it into every output row that it
// touches. Those wait in registers, so there is no local memory and no barrier. Only items at the image's
// left and right edge handle single bytes.
//
// Defined by the host: SIDE and CHANNELS.

#define RADIUS (SIDE / 2)
#define REACH (RADIUS * CHANNELS)
#define MARGIN (bytes_run / 2)

// A work-item's bytes of one row, between two margins.
INLINE uint8 read_inner(__global const uchar* run) {
  return (uint8)(*(__global const uint2*)(run - MARGIN), *(__global const uint4*)run,
                 *(__global const uint2*)(run + bytes_run));
}

INLINE uint8 read_edge(__global const uchar* line, int start, struct BorderFold columns, uint border_byte) {
  uint word[8] = {0};
#pragma unroll
  for (int i = 0; i < bytes_run + 2 * REACH; ++i) {
    const uint place = start + i;
    const int x = fold_index(columns, (int)(place / CHANNELS) - RADIUS);
    const uint byte = line[max(x, 0) * CHANNELS + place % CHANNELS];
    word[(MARGIN - REACH + i) / 4] |= (x < 0 ? border_byte : byte) << (MARGIN - REACH + i) % 4 * 8;
  }
  return (uint8)(word[0], word[1], word[2], word[3], word[4], word[5], word[6], word[7]);
}

// Feeds one input row to the pipeline, whose stage j holds an output row that has had the filter's rows 0 to
// j.
INLINE void advance(float stages[SIDE][bytes_run], uint8 row, const float* taps) {
  const uint word[8] = {row.s0, row.s1, row.s2, row.s3, row.s4, row.s5, row.s6, row.s7};
  float pixels[bytes_run + 2 * MARGIN];
#pragma unroll
  for (int i = 0; i < bytes_run + 2 * MARGIN; ++i) pixels[i] = word[i / 4] >> i % 4 * 8 & 0xFF;
#pragma unroll
  for (int j = SIDE - 1; j >= 0; --j) {
#pragma unroll
    for (int x = 0; x < bytes_run; ++x) {
      float sum = j > 0 ? stages[j - 1][x] : 0;
#pragma unroll
      for (int i = 0; i < SIDE; ++i)
        sum = fma(taps[j * SIDE + i], pixels[MARGIN - REACH + x + i * CHANNELS], sum);
      stages[j][x] = sum;
    }
  }
}

// Writes the first `count` sums, or all of them.
INLINE void write_run(__global uchar* target, const float* sums, int count) {
  uint word[4] = {0};
#pragma unroll
  for (int i = 0; i < bytes_run; ++i) word[i / 4] |= min(convert_uint_sat_rte(sums[i]), 255U) << i % 4 * 8;
  if (count >= bytes_run) {
    *(__global uint4*)target = (uint4)(word[0], word[1], word[2], word[3]);
    return;
  }
#pragma unroll
  for (int i = 0; i < bytes_run; ++i) {
    if (i < count) target[i] = word[i / 4] >> i % 4 * 8;
  }
}

__kernel __attribute__((reqd_work_group_size(bytes_threads, 1, 1))) void convolve_bytes(
    const struct WindowJob job, const struct Window window, __global const uchar* restrict image,
    __global uchar* restrict output) {
  const uint tile = get_group_id(0);
  const int start = (tile % job.tiles_across * bytes_threads + (uint)get_local_id(0)) * bytes_run;
  const int top = tile / job.tiles_across * job.tile_rows;
  const int bottom = min(top + job.tile_rows, job.height);
  const int remaining = job.width * CHANNELS - start;
  if (remaining <= 0) return;
  image += job.image_offset + (long)get_group_id(1) * job.image_batch_stride;
  output += job.output_offset + (long)get_group_id(1) * job.output_batch_stride + start;

  const bool is_inner = start > 0 && remaining >= bytes_run + MARGIN;
  const uint border_byte = job.border_value;
  float stages[SIDE][bytes_run] = {{0}};
  uint8 next = 0;
  // The first turn only starts the loads.
#pragma unroll 1
  for (int y = top - SIDE; y < bottom; ++y) {
    const uint8 row = next;
    if (y + 1 < bottom) {
      const int folded = fold_index(window.rows, y + 1 + RADIUS);
      if (folded < 0) {
        next = border_byte * 0x01010101;
      } else if (is_inner) {
        next = read_inner(image + folded * job.image_stride + start);
      } else {
        next = read_edge(image + folded * job.image_stride, start, window.columns, border_byte);
      }
    }
    if (y == top - SIDE) continue;
    advance(stages, row, window.taps);
    if (y >= top) write_run(output + y * job.output_stride, stages[SIDE - 1], remaining);
  }
}
