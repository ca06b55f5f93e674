// The FFT for OpenCL on a CPU: how data gets into lines of 16 lanes (see cpu_lines.h) and out again. A group
// is one work-item, which owns some rows or columns from start to finish.
//
// A contiguous transform is a matrix of 16 columns. They are transformed down the lines; then each square of
// 16 lines is transposed, twiddled and transformed the other way. Memory is read once and written once.
// Everything else goes 16 columns of an FftPass at a time: outer axes, short rows and very long ones.

typedef struct FftWork Work;

INLINE Line read_line(const Work* p, __global const float* place) {
  const float16 low = LOAD16(__global, place);
  const float16 high = LOAD16(__global, place + 16);
  return line_of((float16)(low.even, high.even), (float16)(low.odd, high.odd) * p->sign);
}

INLINE float16 interleaved(float8 even, float8 odd) {
  float16 both;
  both.even = even;
  both.odd = odd;
  return both;
}

INLINE void write_line(const Work* p, Line line, __global float* place) {
  line = line_of(line.re * p->scale, fma(line.im, (float16)(p->sign * p->scale), (float16)0));
  write16(place, interleaved(line.re.lo, line.im.lo), p->stream);
  write16(place + 16, interleaved(line.re.hi, line.im.hi), p->stream);
}

// Transposes the 16 lines source[order[i]], or source[i] without an order, into `target`.
INLINE void transpose(__local const Line* source, __global const int* order, __local Line* target) {
#pragma unroll 1
  for (int part = 0; part < 2; ++part) {
    float16 v[line_width];
#pragma unroll
    for (int i = 0; i < line_width; ++i) v[i] = (&source[order ? order[i] : i].re)[part];
    // Each round trades one bit of the vector's number for one of the lane's.
#pragma unroll
    for (int bit = 1; bit < line_width; bit *= 2) {
#pragma unroll
      for (int i = 0; i < line_width; ++i) {
        if (i & bit) continue;
        const float16 even = (float16)(v[i].even, v[i | bit].even);
        v[i | bit] = (float16)(v[i].odd, v[i | bit].odd);
        v[i] = even;
      }
    }
#pragma unroll
    for (int i = 0; i < line_width; ++i) (&target[i].re)[part] = v[i];
  }
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void fft_rows(
    __global const float* input, __global float* output, __global const float* twiddles,
    __global const int* order, __global const Line* row_twiddles, const Work p, __local Line* lines) {
  __local Line* const square = lines + p.lines;
  const long length = (long)p.lines * line_width;
  const long stride = p.lines / stage_radix;
  const long first = get_group_id(0) * p.per_block;
  for (long row = first; row < min(first + p.per_block, p.count); ++row) {
    __global const float* const from = input + 2 * (p.input_offset + row * length);
    __global float* const to = output + 2 * (p.output_offset + row * length);
    __global const float* const ahead = row + 1 < p.count ? from + 2 * length : 0;
    for (long j = 0; j < stride; ++j) {
      Line v[stage_radix];
#pragma unroll
      for (int i = 0; i < stage_radix; ++i) v[i] = read_line(&p, from + 2 * line_width * (j + i * stride));
      split(v, twiddles + 2 * (stage_radix - 1) * j, lines + j, stride);
    }
    run_stages(lines, p.lines, stride, twiddles + stage_floats(p.lines), ahead);
    for (long k = 0; k < p.lines; k += line_width) {
      fetch_lines(ahead, p.lines + k, line_width);
      transpose(lines, order + k, square);
      Line twiddled[line_width], v[line_width];
#pragma unroll
      for (int j = 0; j < line_width; ++j)
        twiddled[j] = j == 0 ? square[0] : times(square[j], row_twiddles[k + j]);
      dft16(twiddled, 1, v);
#pragma unroll
      for (int q = 0; q < line_width; ++q) write_line(&p, v[q], to + 2 * (q * p.lines + k));
    }
  }
  if (p.stream) finish_streaming();
}

// Fills the lanes with `width` columns from `first` on: by vectors if the columns lie side by side or each is
// contiguous, else value by value.
INLINE void read_columns(const Work* p, __global const float* input, long first, int width,
                         __local Line* lines) {
  long starts[line_width];
  locate_columns(first, width, p->input_run, p->lines, starts);
  if (width == line_width && starts[width - 1] - starts[0] == width - 1) {
    for (int r = 0; r < p->lines; ++r) {
      __global const float* const place = input + 2 * (starts[0] + r * p->input_run);
      if (r + rows_ahead < p->lines) {
        fetch_ahead(place + 2 * rows_ahead * p->input_run);
        fetch_ahead(place + 2 * rows_ahead * p->input_run + 16);
      }
      lines[r] = read_line(p, place);
    }
  } else if (width == line_width && p->input_run == 1 && p->lines % line_width == 0) {
    __local Line* const square = lines + p->lines;
    for (int r = 0; r < p->lines; r += line_width) {
      for (int i = 0; i < line_width; ++i) square[i] = read_line(p, input + 2 * (starts[i] + r));
      transpose(square, 0, lines + r);
    }
  } else {
    for (int r = 0; r < p->lines; ++r) {
      gather_line(p, input + 2 * r * p->input_run, starts, width, (__local struct FftLine*)&lines[r]);
    }
  }
}

INLINE void write_columns(const Work* p, __local Line* lines, __global const int* order, long first,
                          int width, __global float* output) {
  long starts[line_width];
  locate_columns(first, width, p->output_run, p->lines, starts);
  if (width == line_width && starts[width - 1] - starts[0] == width - 1) {
    for (int k = 0; k < p->lines; ++k)
      write_line(p, lines[order[k]], output + 2 * (starts[0] + k * p->output_run));
  } else if (width == line_width && p->output_run == 1 && p->lines % line_width == 0) {
    __local Line* const square = lines + p->lines;
    for (int k = 0; k < p->lines; k += line_width) {
      transpose(lines, order + k, square);
      for (int i = 0; i < line_width; ++i) write_line(p, square[i], output + 2 * (starts[i] + k));
    }
  } else {
    for (int k = 0; k < p->lines; ++k) {
      scatter_line(p, (__local const struct FftLine*)&lines[order[k]], starts, width,
                   output + 2 * k * p->output_run);
    }
  }
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void fft_columns(
    __global const float* input, __global float* output, __global const float* twiddles,
    __global const int* order, __global const float* roots, const Work p, __local Line* lines) {
  __local Line* const factors = lines + p.lines;
  const long end = min((long)(get_group_id(0) + 1) * p.per_block, p.count);
  for (long first = get_group_id(0) * p.per_block; first < end; first += line_width) {
    const int width = min((long)line_width, end - first);
    read_columns(&p, input + 2 * p.input_offset, first, width, lines);
    if (p.done > 1) {
      make_factors(&p, first, roots, (__local struct FftLine*)factors);
      for (int r = 0; r < p.lines; ++r) {
        lines[r] = times(lines[r], times(factors[r % line_width], factors[line_width + r / line_width]));
      }
    }
    run_stages(lines, p.lines, p.lines, twiddles, 0);
    write_columns(&p, lines, order, first, width, output + 2 * p.output_offset);
  }
  if (p.stream) finish_streaming();
}
