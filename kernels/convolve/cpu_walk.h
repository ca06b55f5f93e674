// Convolution on a CPU, through Highway or OpenCL. A block owns a band of the output, and walks down it
// `step_rows` rows at a time.
//
// Each input row is packed once into a ring of lines that stays in the cache: converted to the type of the
// sums, and with its margins. So the arithmetic meets no border, type or stride. A separable filter's first
// pass runs on the way into the ring, which leaves a filter of one column. Whole patches of floating output
// are stored from registers; all else is held in work memory and written from there. A filter too large for
// the ring is applied in pieces, each a walk down the band, while the whole band's sums are held.
//
// This follows the patches, which differ by language. C++ includes it in each Highway target's namespace.

PORTABLE_FUNCTION int at_most(int64_t value, int limit) { return value < limit ? (int)value : limit; }

// The part of `count` samples from place `first` on that lies within a row, counted from `first`.
struct Inside {
  int begin, end;
};

PORTABLE_FUNCTION struct Inside inside_row(const struct ConvolveBands* p, int64_t first, int count) {
  const int64_t rest = p->frame.width * p->frame.channels - first;
  const struct Inside inside = {first >= 0 ? 0 : at_most(-first, count),
                                rest <= 0 ? 0 : at_most(rest, count)};
  return inside;
}

// The element of a row that holds sample `place`.
PORTABLE_FUNCTION int64_t element_of(int64_t place, int64_t channels, int64_t pixel_stride) {
  return pixel_stride == channels ? place : place / channels * pixel_stride + place % channels;
}

// Converts `count` samples of an image's row, from place `first` on.
SUM_FUNCTION void read_samples(const struct ConvolveBands* p, ARRAY_MEMORY const unsigned char* row,
                               int64_t first, int count, WORK_MEMORY Sum* line) {
  const int64_t bytes = p->frame.image.element_bytes;
  const int64_t channels = p->frame.channels;
  const int64_t stride = p->frame.image.pixel_stride;
  if (stride == channels && count >= shortest_run) {
    read_run(bytes, row + first * bytes, count, line);
    return;
  }
  for (int channel = 0; channel < at_most(channels, count); ++channel) {
    int64_t element = element_of(first + channel, channels, stride);
    for (int64_t i = channel; i < count; i += channels, element += stride) {
      line[i] = SAMPLE_AT(bytes, row, element);
    }
  }
}

// Converts `count` sums into an output row, from place `first` on.
SUM_FUNCTION void write_samples(const struct ConvolveBands* p, WORK_MEMORY const Sum* sums, int64_t first,
                                int count, ARRAY_MEMORY unsigned char* row) {
  const int64_t bytes = p->frame.output.element_bytes;
  const int64_t channels = p->frame.channels;
  const int64_t stride = p->frame.output.pixel_stride;
  if (stride == channels && count >= shortest_run) {
    write_run(bytes, sums, count, row + first * bytes);
    return;
  }
  for (int channel = 0; channel < at_most(channels, count); ++channel) {
    int64_t element = element_of(first + channel, channels, stride);
    for (int64_t i = channel; i < count; i += channels, element += stride) {
      write_sample(bytes, sums[i], row, element);
    }
  }
}

// Sets line[i], for i in [begin, end), to what the border puts at place first + i of `row`.
SUM_FUNCTION void fill_margin(const struct ConvolveBands* p, ARRAY_MEMORY const unsigned char* row,
                              Sum border_value, int64_t first, int begin, int end, WORK_MEMORY Sum* line) {
  if (begin >= end) return;
  int64_t pixel = (first + begin) / p->frame.channels;
  if (pixel * p->frame.channels > first + begin) --pixel;
  for (int i = begin; i < end; ++pixel) {
    const int64_t source = border_index(pixel, p->frame.width, p->border);
    for (int64_t channel = first + i - pixel * p->frame.channels; channel < p->frame.channels && i < end;
         ++channel, ++i) {
      line[i] = source < 0 ? border_value
                           : SAMPLE_AT(p->frame.image.element_bytes, row,
                                       source * p->frame.image.pixel_stride + channel);
    }
  }
}

// Fills `line` with `count` samples of row `y` from place `first` on. Any of them may be outside the image.
SUM_FUNCTION void pack_line(const struct ConvolveBands* p, ARRAY_MEMORY const unsigned char* image,
                            Sum border_value, int64_t y, int64_t first, int count, WORK_MEMORY Sum* line) {
  const int64_t source = border_index(y, p->frame.height, p->border);
  if (source < 0) {
    for (int i = 0; i < count; ++i) line[i] = border_value;
    return;
  }
  ARRAY_MEMORY const unsigned char* const row =
      image + source * p->frame.image.row_stride * p->frame.image.element_bytes;
  const struct Inside inside = inside_row(p, first, count);
  if (inside.begin < inside.end) {
    read_samples(p, row, first + inside.begin, inside.end - inside.begin, line + inside.begin);
  }
  fill_margin(p, row, border_value, first, 0, inside.begin, line);
  fill_margin(p, row, border_value, first, inside.end, count, line);
}

// Divides among `patches` the bytes of a row that hold `count` samples from place `first` on.
PORTABLE_FUNCTION struct Lookahead plan_lookahead(const struct ConvolveBands* p,
                                                  ARRAY_MEMORY const unsigned char* image, int64_t first,
                                                  int count, int patches) {
  const int64_t bytes = p->frame.image.element_bytes;
  struct Lookahead ahead = {image, p->frame.image.row_stride * bytes, 0, 0, 0};
  const struct Inside inside = inside_row(p, first, count);
  // Pixels that lie far apart would bring in mostly what is between them.
  if (inside.begin >= inside.end || p->frame.image.pixel_stride > 4 * p->frame.channels) return ahead;
  const int64_t begin = element_of(first + inside.begin, p->frame.channels, p->frame.image.pixel_stride);
  const int64_t last = element_of(first + inside.end - 1, p->frame.channels, p->frame.image.pixel_stride);
  ahead.first += begin * bytes;
  ahead.bytes = at_most((last - begin) * bytes + cache_line_bytes, 1 << 16);
  ahead.share = (ahead.bytes + patches - 1) / patches;
  return ahead;
}

// Rows [top, bottom) by `width` samples from place `start` on, and the image of the batch that they are in.
struct Band {
  ARRAY_MEMORY const unsigned char* image;
  ARRAY_MEMORY unsigned char* output;
  int64_t top, bottom, start;
  int width;
};

// Adds to the band the piece of the filter that begins at tap (j, i). A separable filter's piece has all of
// its columns.
SUM_FUNCTION void walk_piece(const struct ConvolveBands* p, struct Band band, bool separable, int64_t j,
                             int64_t i, ARRAY_MEMORY const Sum* taps, Sum border_value, int patch_width,
                             WORK_MEMORY Sum* work) {
  const int rows = at_most(p->frame.rows - j, p->piece_rows);
  const int columns = at_most(p->frame.columns - i, p->piece_columns);
  const int64_t end_column = separable ? p->frame.columns : i + columns;
  const bool resume = j > 0 || i > 0;
  const bool finish = j + rows == p->frame.rows && end_column == p->frame.columns;
  const bool plain_output =
      p->frame.output.element_bytes > 2 && p->frame.output.pixel_stride == p->frame.channels;
  const int direct = finish && plain_output ? band.width - band.width % patch_width : 0;
  const int64_t output_row_bytes = p->frame.output.row_stride * p->frame.output.element_bytes;
  const struct Lookahead ahead = plan_lookahead(
      p, band.image, band.start + (i - p->frame.left) * p->frame.channels,
      (int)(band.width + (columns - 1) * p->frame.channels), (band.width - 1) / patch_width + 1);

  // The steps above the band only fill the ring.
  int newest = 0;
  for (int64_t y = band.top - (rows + step_rows - 2) / step_rows * step_rows; y < band.bottom;
       y += step_rows) {
    const int64_t source = y + j + rows - 1 - p->frame.above;
    for (int64_t column = i; column < end_column; column += columns) {
      const int length = at_most(end_column - column, columns);
      for (int row = 0; row < step_rows; ++row) {
        pack_line(p, band.image, border_value, source + row,
                  band.start + (column - p->frame.left) * p->frame.channels,
                  (int)(band.width + (length - 1) * p->frame.channels),
                  separable ? work + p->ring_size + row * p->raw_pitch : work + newest + row * p->pitch);
      }
      if (separable) {
        filter_lines(p, work + p->ring_size, taps + column, length, band.width, column > 0, work + newest);
      }
    }
    const int oldest = newest - (rows - 1) * p->pitch;
    newest = newest + step_rows * p->pitch == p->ring_size ? 0 : newest + step_rows * p->pitch;
    if (y < band.top) continue;

    const int height = at_most(band.bottom - y, step_rows);
    struct ConvolveStep step = {{oldest < 0 ? oldest + p->ring_size : oldest, p->pitch, p->ring_size},
                                ahead,
                                rows,
                                separable ? 1 : columns,
                                band.width,
                                height == step_rows ? direct : 0,
                                resume};
    if (y + step_rows < band.bottom && source + step_rows >= 0 && source + 2 * step_rows <= p->frame.height) {
      step.ahead.first += (source + step_rows) * ahead.row_bytes;
    } else {
      step.ahead.bytes = 0;
    }
    WORK_MEMORY Sum* const held =
        work + p->held_offset + (resume || !finish ? y - band.top : 0) * p->band_width;
    ARRAY_MEMORY unsigned char* const output = band.output + y * output_row_bytes;
    filter_step(p, step, work, separable ? taps + p->frame.columns + j : taps + j * p->frame.columns + i,
                held, step.direct > 0 ? (ARRAY_MEMORY Sum*)output + band.start : 0);
    for (int row = 0; finish && step.direct < band.width && row < height; ++row) {
      write_samples(p, held + row * p->band_width + step.direct, band.start + step.direct,
                    band.width - step.direct, output + row * output_row_bytes);
    }
  }
}

SUM_FUNCTION void filter_band(const struct ConvolveBands* p, int64_t index, bool separable,
                              ARRAY_MEMORY const unsigned char* image, ARRAY_MEMORY unsigned char* output,
                              ARRAY_MEMORY const Sum* taps, Sum border_value, int patch_width,
                              WORK_MEMORY Sum* work) {
  const int64_t item = index / p->bands_across / p->bands_down;
  const int64_t top = index / p->bands_across % p->bands_down * p->band_height;
  const int64_t start = index % p->bands_across * p->band_width;
  const struct Band band = {
      image + (p->frame.image.offset + item * p->frame.image.batch_stride) * p->frame.image.element_bytes,
      output + (p->frame.output.offset + item * p->frame.output.batch_stride) * p->frame.output.element_bytes,
      top,
      top + at_most(p->frame.height - top, p->band_height),
      start,
      at_most(p->frame.width * p->frame.channels - start, p->band_width)};
  // A cut patch reads past what is packed, where leftover subnormals would slow it.
  const int unset = band.width % patch_width != 0 ? p->held_offset : 0;
  for (int i = 0; i < unset; ++i) work[i] = 0;

  for (int64_t j = 0; j < p->frame.rows; j += p->piece_rows) {
    for (int64_t i = 0; i < (separable ? 1 : p->frame.columns); i += p->piece_columns) {
      walk_piece(p, band, separable, j, i, taps, border_value, patch_width, work);
    }
  }
}
