// Convolution for OpenCL on a CPU. A group of one work-item owns a band of the output and walks down it four
// rows a step.
//
// Each input row is packed once, with its margins, into a ring of lines that stays in the cache, so the
// arithmetic meets no border. A patch of four rows by a few vectors is summed in registers: each vector loaded
// from the ring serves all four rows. Meanwhile the next step's input is fetched from memory.

// As many float16 as fit in the registers: LANES is the width of the device's own vectors.
enum { patch_vectors = LANES >= 16 ? 4 : 1, patch_width = 16 * patch_vectors };

typedef struct ConvolveBands Bands;
typedef float16 Sums[step_rows][patch_vectors];

// A place in the ring.
typedef struct {
  __local float* line;
  __local float* begin;
  __local float* end;
  int pitch;
} Cursor;

// The current line; then moves on to the next.
INLINE __local float* take(Cursor* ring) {
  __local float* const taken = ring->line;
  ring->line = taken + ring->pitch == ring->end ? ring->begin : taken + ring->pitch;
  return taken;
}

// Fills `line` with `count` floats of row `y`, from place `first` on. Either may be outside the image.
INLINE void pack_line(const Bands* p, __global const float* image, long y, long first, int count, __local float* line) {
  const long source = border_index(y, p->height, p->border);
  if (source < 0) {
    for (int i = 0; i < count; ++i) line[i] = p->border_value;
    return;
  }
  __global const float* const row = image + source * p->image_stride;
  const int begin = clamp(-first, 0L, (long)count);
  const int end = clamp(p->width * p->channels - first, 0L, (long)count);
  int i = begin;
  for (; i + 16 <= end; i += 16) STORE16(__local, line + i, LOAD16(__global, row + (first + i)));
  for (; i < end; ++i) line[i] = row[first + i];
  fill_margin(p, row, first, 0, begin, line);
  fill_margin(p, row, first, end, count, line);
}

// Adds one input line to rows `first` to `last` of the patch. Row `first` takes the filter's row at `taps`,
// and each row below it takes the one before.
INLINE void add_line(const Bands* p, int first, int last, __local const float* line, __global const float* taps, Sums sums) {
  const long columns = p->columns;
  __global const float* const end = taps + columns;
  do {
#pragma unroll
    for (int row = 0; row < step_rows; ++row) {
      if (row < first || row > last) continue;
      const float16 weight = taps[(first - row) * columns];
#pragma unroll
      for (int v = 0; v < patch_vectors; ++v) sums[row][v] = fma(LOAD16(__local, line + 16 * v), weight, sums[row][v]);
    }
    line += p->channels;
  } while (++taps != end);
}

// Sums the patch whose first input line is at `ring`, `x` floats along.
INLINE void add_lines(const Bands* p, Cursor ring, int x, __global const float* taps, Sums sums) {
  if (p->rows < 3) {
    for (int j = 0; j < p->rows; ++j, take(&ring), taps += p->columns) {
      Cursor below = ring;
#pragma unroll
      for (int row = 0; row < step_rows; ++row) add_line(p, row, row, take(&below) + x, taps, sums);
    }
    return;
  }
  // The first and last lines reach only some of the rows. Weights of zero would spread a NaN to the others.
  add_line(p, 0, 0, take(&ring) + x, taps, sums);
  add_line(p, 0, 1, take(&ring) + x, taps += p->columns, sums);
  add_line(p, 0, 2, take(&ring) + x, taps += p->columns, sums);
  for (int j = 3; j < p->rows; ++j) add_line(p, 0, 3, take(&ring) + x, taps += p->columns, sums);
  add_line(p, 1, 3, take(&ring) + x, taps, sums);
  add_line(p, 2, 3, take(&ring) + x, taps, sums);
  add_line(p, 3, 3, take(&ring) + x, taps, sums);
}

// Computes the patch at `output`, which the output's edge may cut to `height` by `width`.
INLINE void filter_patch(const Bands* p, Cursor ring, int x, __global const float* taps, __global float* output, int height, int width) {
  // Earlier sums and cut patches pass through `spare`, so that `sums` is never indexed and stays in registers.
  float spare[step_rows * patch_width];
  Sums sums;
#pragma unroll
  for (int i = 0; i < step_rows * patch_vectors; ++i) sums[i / patch_vectors][i % patch_vectors] = 0;
  if (p->resume) {
    for (int row = 0; row < step_rows; ++row) {
      for (int i = 0; i < patch_width; ++i) {
        spare[row * patch_width + i] = row < height && i < width ? output[row * p->output_stride + i] : 0;
      }
    }
#pragma unroll
    for (int i = 0; i < step_rows * patch_vectors; ++i) sums[i / patch_vectors][i % patch_vectors] = LOAD16(__private, spare + 16 * i);
  }

  add_lines(p, ring, x, taps, sums);

  if (height == step_rows && width == patch_width) {
#pragma unroll
    for (int i = 0; i < step_rows * patch_vectors; ++i) {
      write16(output + i / patch_vectors * p->output_stride + i % patch_vectors * 16, sums[i / patch_vectors][i % patch_vectors], p->stream);
    }
    return;
  }
#pragma unroll
  for (int i = 0; i < step_rows * patch_vectors; ++i) STORE16(__private, spare + 16 * i, sums[i / patch_vectors][i % patch_vectors]);
  for (int row = 0; row < height; ++row) {
    for (int i = 0; i < width; ++i) output[row * p->output_stride + i] = spare[row * patch_width + i];
  }
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void convolve_bands(
    __global const float* image, __global float* output, __global const float* taps, const Bands p, __local float* lines) {
  const long top = (long)get_group_id(0) / p.bands_across * p.band_height;
  const long bottom = min(top + p.band_height, p.height);
  const long start = (long)get_group_id(0) % p.bands_across * p.band_width;
  const int width = min((long)p.band_width, p.width * p.channels - start);
  const long first = start - p.left * p.channels;
  const int count = width + (p.columns - 1) * p.channels;
  image += p.image_offset;
  output += p.output_offset + start;
  taps += p.first_tap;

  Cursor ring = {lines, lines, lines + (p.rows + step_rows - 1) * p.pitch, p.pitch};
  // A cut patch reads past `count`, where leftover subnormals would slow it.
  if (width % patch_width != 0) {
    for (__local float* place = ring.begin; place != ring.end; place += 16) STORE16(__local, place, (float16)0);
  }

  long next = top - p.above;
  for (long y = top; y < bottom; y += step_rows) {
    // New lines replace the oldest, which leaves the cursor at the first line that this step needs.
    while (next < y - p.above + p.rows + step_rows - 1) pack_line(&p, image, next++, first, count, take(&ring));
    const bool fetch = y + step_rows < bottom && next >= 0 && next + step_rows <= p.height;
    const int height = min((long)step_rows, bottom - y);
    for (int x = 0; x < width; x += patch_width) {
      if (fetch && x + patch_width <= width) {
#pragma unroll
        for (int i = 0; i < step_rows * patch_vectors; ++i) {
          fetch_ahead(image + (next + i / patch_vectors) * p.image_stride + start + x + i % patch_vectors * 16);
        }
      }
      filter_patch(&p, ring, x, taps, output + y * p.output_stride + x, height, min((int)patch_width, width - x));
    }
  }
  if (p.stream) finish_streaming();
}
