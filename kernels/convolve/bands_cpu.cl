// Convolution for OpenCL on a CPU. A group of one work-item owns a band of the output and walks down it four
// rows a step.
//
// Each input row is packed once, with its margins, into a ring of lines that stays in the cache, so the
// arithmetic meets no border. A patch of four rows by a few vectors is summed in registers: each vector
// loaded from the ring serves all four rows. Between its sums a patch packs its part of the next step's
// lines, and asks for that of the step after, so memory and arithmetic overlap.

// As many float16 as fit in the registers: LANES is the width of the device's own vectors.
enum { patch_vectors = LANES >= 16 ? 4 : 1, patch_width = 16 * patch_vectors };

typedef struct ConvolveBands Bands;
typedef struct RingCursor Cursor;
typedef float16 Sums[step_rows][patch_vectors];

// Adds one input line to rows `first` to `last` of the patch. Row `first` takes the filter's row at `taps`,
// and each row below it takes the one before.
INLINE void add_line(const Bands* p, int first, int last, __local const float* line,
                     __global const float* taps, Sums sums) {
  const long columns = p->columns;
  __global const float* const end = taps + columns;
  do {
#pragma unroll
    for (int row = 0; row < step_rows; ++row) {
      if (row < first || row > last) continue;
      const float16 weight = taps[(first - row) * columns];
#pragma unroll
      for (int v = 0; v < patch_vectors; ++v)
        sums[row][v] = fma(LOAD16(__local, line + 16 * v), weight, sums[row][v]);
    }
    line += p->channels;
  } while (++taps != end);
}

// Packs the patch's part of one row of the next step, unless `source` is null.
INLINE void refill(const Bands* p, __global const float* source, int row, __local float* line) {
  if (!source) return;
  source += row * p->image_stride;
#pragma unroll
  for (int i = 0; i < patch_width; i += 16) {
    fetch_ahead(source + step_rows * p->image_stride + i);
    STORE16(__local, line + i, LOAD16(__global, source + i));
  }
}

// Where a patch goes. The output's edge may cut it.
typedef struct {
  __global float* first;
  int height, width;
} Target;

// Cut vectors pass through an array of their own, so that `sums` is never indexed and stays in registers.
INLINE float16 read_vector(const Bands* p, Target target, int row, int v) {
  __global const float* const place = target.first + row * p->output_stride + 16 * v;
  const int count = row < target.height ? target.width - 16 * v : 0;
  if (count >= 16) return LOAD16(__global, place);
  float part[16] = {0};
#pragma unroll 1
  for (int i = 0; i < count; ++i) part[i] = place[i];
  return LOAD16(__private, part);
}

INLINE void write_row(const Bands* p, Sums sums, int row, Target target) {
  if (row >= target.height) return;
  __global float* const place = target.first + row * p->output_stride;
  if (target.width == patch_width) {
#pragma unroll
    for (int v = 0; v < patch_vectors; ++v) write16(place + 16 * v, sums[row][v], p->stream);
    return;
  }
  float whole[patch_width];
#pragma unroll
  for (int v = 0; v < patch_vectors; ++v) STORE16(__private, whole + 16 * v, sums[row][v]);
  for (int i = 0; i < target.width; ++i) place[i] = whole[i];
}

// Computes the patch `x` floats along the lines from `ring` on, and refills those from `vacant` on.
INLINE void filter_patch(const Bands* p, Cursor ring, Cursor vacant, int x, __global const float* taps,
                         __global const float* source, Target target) {
  Sums sums;
#pragma unroll
  for (int row = 0; row < step_rows; ++row) {
#pragma unroll
    for (int v = 0; v < patch_vectors; ++v) sums[row][v] = p->resume ? read_vector(p, target, row, v) : 0;
  }

  if (p->rows < step_rows - 1) {  // Too short a filter for the overlap below.
#pragma unroll
    for (int row = 0; row < step_rows; ++row, take(&ring)) {
      Cursor below = ring;
      for (int j = 0; j < p->rows; ++j) add_line(p, row, row, take(&below) + x, taps + j * p->columns, sums);
      refill(p, source, row, take(&vacant) + x);
      write_row(p, sums, row, target);
    }
    return;
  }

  // The first and last lines reach only some of the rows: weights of zero would spread a NaN to the others.
  // Stores are spread among them, since a burst of them would fill the core's store queue and stall it.
  add_line(p, 0, 0, take(&ring) + x, taps, sums);
  refill(p, source, 0, take(&vacant) + x);
  add_line(p, 0, 1, take(&ring) + x, taps += p->columns, sums);
  refill(p, source, 1, take(&vacant) + x);
  add_line(p, 0, 2, take(&ring) + x, taps += p->columns, sums);
  refill(p, source, 2, take(&vacant) + x);
  refill(p, source, 3, take(&vacant) + x);
  for (int j = 3; j < p->rows; ++j) add_line(p, 0, 3, take(&ring) + x, taps += p->columns, sums);
  write_row(p, sums, 0, target);
  add_line(p, 1, 3, take(&ring) + x, taps, sums);
  write_row(p, sums, 1, target);
  add_line(p, 2, 3, take(&ring) + x, taps, sums);
  write_row(p, sums, 2, target);
  add_line(p, 3, 3, take(&ring) + x, taps, sums);
  write_row(p, sums, 3, target);
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void convolve_bands(__global const float* image,
                                                                            __global float* output,
                                                                            __global const float* taps,
                                                                            const Bands p,
                                                                            __local float* lines) {
  const long top = (long)get_group_id(0) / p.bands_across * p.band_height;
  const long bottom = min(top + p.band_height, p.height);
  const long start = (long)get_group_id(0) % p.bands_across * p.band_width;
  const int width = min((long)p.band_width, p.width * p.channels - start);
  const long first = start - p.left * p.channels;
  const int count = width + (p.columns - 1) * p.channels;
  image += p.image_offset;
  output += p.output_offset + start;
  taps += p.first_tap;

  const int step_lines = p.rows + step_rows - 1;
  Cursor oldest = {lines, lines, lines + (p.rows + extra_lines) * p.pitch, p.pitch};
  Cursor vacant = {lines + step_lines * p.pitch, lines, oldest.end, p.pitch};
  // A cut patch reads past `count`, where leftover subnormals would slow it.
  if (width % patch_width != 0) {
    for (__local float* place = lines; place != oldest.end; place += 16) STORE16(__local, place, (float16)0);
  }
  pack_lines(&p, image, top - p.above, step_lines, first, 0, count, oldest);

  for (long y = top; y < bottom; y += step_rows) {
    const long next = y - p.above + step_lines;
    const bool more = y + step_rows < bottom;
    for (int x = 0; x < width; x += patch_width) {
      const Target target = {output + y * p.output_stride + x, min((long)step_rows, bottom - y),
                             min((int)patch_width, width - x)};
      const bool plain = more && target.width == patch_width && is_interior(&p, next, first + x, patch_width);
      if (more && !plain) pack_lines(&p, image, next, step_rows, first, x, target.width, vacant);
      filter_patch(&p, oldest, vacant, x, taps, plain ? image + next * p.image_stride + first + x : 0,
                   target);
    }
    if (more) pack_lines(&p, image, next, step_rows, first, width, count - width, vacant);
    for (int j = 0; j < step_rows; ++j) {
      take(&oldest);
      take(&vacant);
    }
  }
  if (p.stream) finish_streaming();
}
