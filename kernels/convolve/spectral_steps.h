// The kernel around spectral_filter in the FFT method, once for all backends. See spectral_job.h.
//
// A chunk of tiles goes through the steps below, a launch each. `row_workers` share one row of one tile: a
// warp on a GPU, so that neighbours touch neighbouring addresses, and one on a CPU, whose loops are then
// plain enough for the compiler to vectorise. On a tile that the transform serves and that has no NaN, only
// the first and the last step do any work to speak of.
#ifndef __OPENCL_VERSION__
#pragma once
#include <math.h>

#include "kernels/convolve/border.h"
#include "kernels/convolve/spectral_job.h"
#endif

enum {
  step_gather,      // From the image to `pixels`.
  step_inspect,     // Finds uneven tiles, and how far each NaN reaches along its row.
  step_redo,        // After the transform, from `pixels` to `sums`: the filter, or a separable one's row.
  step_redo_again,  // From `sums` to `pixels`: a separable filter's column.
  step_scatter      // To the output.
};

enum {
  gpu_row_workers = 32,
  cpu_run = 16  // The adjacent outputs that a CPU sums at once. It divides a tile's sides, and tiles are
                // followed by as many spare elements.
};

#if defined(__CUDACC__) || (defined(__OPENCL_VERSION__) && GPU)
enum { row_workers = gpu_row_workers, run_length = 1 };
#else
enum { row_workers = 1, run_length = cpu_run };
#endif

// PoCL keeps a run in vector registers only if told to unroll it. nvcc unrolls rows that are too short to
// gain.
#ifdef __OPENCL_VERSION__
#define OVER_RUN _Pragma("unroll")
#else
#define OVER_RUN
#endif
#ifdef __CUDACC__
#define ROLLED _Pragma("unroll 1")
#else
#define ROLLED
#endif

// All 0 before the first step.
struct TileFindings {
  int32_t peak, has_nan, is_uneven;
};

// Of integers, so the order does not matter. Atomics on one word take turns, and a look first saves most.
PORTABLE_FUNCTION void raise_to(ARRAY_MEMORY int32_t* shared, int32_t value) {
#if defined(__NV_CL_C_VERSION)
  if (*(volatile ARRAY_MEMORY int32_t*)shared < value) atomic_max(shared, value);
#elif defined(__OPENCL_VERSION__)
  if (value > 0) atomic_max(shared, value);  // OpenCL 1.2 has no load that may race with an atomic.
#elif defined(__CUDACC__)
  if (*(volatile int32_t*)shared < value) atomicMax(shared, value);
#else
  int32_t seen = 0;
  while (seen < value &&
         !__atomic_compare_exchange_n(shared, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
#endif
}

// One worker's place.
struct TileRow {
  struct SpectralTile tile;
  ARRAY_MEMORY struct TileFindings* found;
  int64_t y;
  int lane;
};

// What the border puts in column `x` of a row, which is null if it is all the constant.
SUM_FUNCTION Sum bordered(const struct SpectralJob* job, ARRAY_MEMORY const unsigned char* pixels, int64_t x,
                          Sum border_value) {
  const int64_t source = pixels ? border_index(x, job->frame.width, job->border) : -1;
  return source < 0
             ? border_value
             : SAMPLE_AT(job->frame.image.element_bytes, pixels, source * job->frame.image.pixel_stride);
}

PORTABLE_FUNCTION ARRAY_MEMORY const unsigned char* image_row(const struct SpectralJob* job,
                                                              ARRAY_MEMORY const unsigned char* image,
                                                              struct TileRow row) {
  const int64_t source =
      border_index(row.tile.top + row.y - job->frame.above, job->frame.height, job->border);
  return source < 0
             ? 0
             : image + row.tile.image + source * job->frame.image.row_stride * job->frame.image.element_bytes;
}

// How many pixels of this row of the tile are under the filter of some output.
PORTABLE_FUNCTION int64_t pixels_in_reach(const struct SpectralJob* job, struct TileRow row) {
  return row.y < row.tile.height + job->frame.rows - 1 ? row.tile.width + job->frame.columns - 1 : 0;
}

PORTABLE_FUNCTION bool is_redone(const struct SpectralJob* job, struct TileRow row) {
  return row.found->is_uneven || !is_in_range(job, row.found->peak);
}

SUM_FUNCTION void gather_row(const struct SpectralJob* job, struct TileRow row,
                             ARRAY_MEMORY const unsigned char* image, Sum border_value,
                             ARRAY_MEMORY Sum* line) {
  ARRAY_MEMORY const unsigned char* const pixels = image_row(job, image, row);
  const int64_t count = pixels_in_reach(job, row);
  const int64_t first = row.tile.start - job->frame.left;
  const int64_t inside = pixels ? lesser(count, job->frame.width - first) : 0;
  const int64_t bytes = job->frame.image.element_bytes;
  const int64_t stride = job->frame.image.pixel_stride;
  int64_t x = row.lane;
  ROLLED for (; x < lesser(count, -first); x += row_workers) line[x] =
      bordered(job, pixels, first + x, border_value);
  for (; x < inside; x += row_workers) line[x] = SAMPLE_AT(bytes, pixels, (first + x) * stride);
  ROLLED for (; x < count; x += row_workers) line[x] = bordered(job, pixels, first + x, border_value);
  for (; x < job->tile_columns; x += row_workers) line[x] = 0;

  int32_t peak = 0;
  int32_t has_nan = 0;
  for (x = row.lane; x < count; x += row_workers) {
    const Sum pixel = line[x];
    const Sum number = pixel == pixel ? pixel : 0;
    line[x] = number;
    has_nan |= pixel != pixel;
    peak = rank_of(number) > peak ? rank_of(number) : peak;
  }
  if (peak > 0) raise_to(&row.found->peak, peak);
  if (has_nan) raise_to(&row.found->has_nan, 1);
}

// marks[x] tells whether the filter's row, laid from x on, covers a NaN.
SUM_FUNCTION void inspect_row(const struct SpectralJob* job, struct TileRow row,
                              ARRAY_MEMORY const unsigned char* image, Sum border_value,
                              ARRAY_MEMORY unsigned char* marks) {
  if (row.lane != 0) return;
  const int32_t peak = row.found->peak;
  if (peak > job->most_unchecked && row.y < row.tile.height && row.y % cell_side(job->frame.rows) == 0 &&
      !has_even_cells(job, image + row.tile.image, row.tile, row.y, peak, (Sum)1)) {
    raise_to(&row.found->is_uneven, 1);
  }
  if (!row.found->has_nan) return;
  ARRAY_MEMORY const unsigned char* const pixels = image_row(job, image, row);
  int64_t distance = job->frame.columns;
  ROLLED for (int64_t x = pixels_in_reach(job, row) - 1; x >= 0; --x) {
    const Sum pixel = bordered(job, pixels, row.tile.start - job->frame.left + x, border_value);
    distance = pixel != pixel ? 0 : distance + 1;
    marks[x] = distance < job->frame.columns;
  }
}

// The direct method, on a tile that has its margins.
SUM_FUNCTION void redo_row(const struct SpectralJob* job, struct TileRow row, ARRAY_MEMORY const Sum* taps,
                           int64_t rows, int64_t columns, ARRAY_MEMORY const Sum* source,
                           ARRAY_MEMORY Sum* target) {
  if (!is_redone(job, row) || row.y >= row.tile.height + job->frame.rows - rows) return;
  for (int64_t x = (int64_t)row.lane * run_length; x < row.tile.width;
       x += (int64_t)row_workers * run_length) {
    Sum sums[run_length] = {0};
    for (int64_t j = 0; j < rows; ++j) {
      for (int64_t i = 0; i < columns; ++i) {
        ARRAY_MEMORY const Sum* const pixels = source + j * job->tile_columns + x + i;
        OVER_RUN for (int k = 0; k < run_length; ++k) sums[k] += taps[j * columns + i] * pixels[k];
      }
    }
    OVER_RUN for (int k = 0; k < run_length; ++k) target[x + k] = sums[k];
  }
}

SUM_FUNCTION void scatter_row(const struct SpectralJob* job, struct TileRow row, ARRAY_MEMORY const Sum* sums,
                              ARRAY_MEMORY const unsigned char* marks, ARRAY_MEMORY unsigned char* output) {
  if (row.y >= row.tile.height) return;
  const int64_t bytes = job->frame.output.element_bytes;
  const int64_t stride = job->frame.output.pixel_stride;
  ARRAY_MEMORY unsigned char* const line =
      output + row.tile.output +
      ((row.tile.top + row.y) * job->frame.output.row_stride + row.tile.start * stride) * bytes;
  for (int64_t x = row.lane; x < row.tile.width; x += row_workers)
    write_sample(bytes, sums[x], line, x * stride);
  if (!row.found->has_nan) return;
  for (int64_t x = (int64_t)row.lane * run_length; x < row.tile.width;
       x += (int64_t)row_workers * run_length) {
    unsigned char reached[run_length] = {0};
    for (int64_t j = 0; j < job->frame.rows; ++j) {
      OVER_RUN for (int k = 0; k < run_length; ++k) reached[k] |= marks[j * job->tile_columns + x + k];
    }
    for (int k = 0; k < lesser(run_length, row.tile.width - x); ++k) {
      if (reached[k]) write_sample(bytes, (Sum)NAN, line, (x + k) * stride);
    }
  }
}

// Workers `first`, first + stride, and so on. Each takes its share of `rows_each` rows, which divides a
// tile's.
SUM_FUNCTION void run_step(const struct SpectralJob* job, int step, int rows_each, int64_t first,
                           int64_t stride, Sum border_value, ARRAY_MEMORY const unsigned char* image,
                           ARRAY_MEMORY unsigned char* output, ARRAY_MEMORY const Sum* taps,
                           ARRAY_MEMORY Sum* pixels, ARRAY_MEMORY Sum* sums,
                           ARRAY_MEMORY unsigned char* marks, ARRAY_MEMORY struct TileFindings* findings) {
  const int64_t workers = job->tiles * job->tile_rows / rows_each * row_workers;
  for (int64_t worker = first; worker < workers; worker += stride) {
    const int64_t line = worker / row_workers * rows_each;
    const int64_t tile = line / job->tile_rows;
    struct TileRow row = {tile_at(job, job->first_tile + tile), findings + tile, line % job->tile_rows,
                          (int)(worker % row_workers)};
    for (int i = 0; i < rows_each; ++i, ++row.y) {
      const int64_t at = (line + i) * job->tile_columns;
      if (step == step_gather) {
        gather_row(job, row, image, border_value, pixels + at);
      } else if (step == step_inspect) {
        inspect_row(job, row, image, border_value, marks + at);
      } else if (step == step_redo) {
        redo_row(job, row, taps, job->separable ? 1 : job->frame.rows, job->frame.columns, pixels + at,
                 sums + at);
      } else if (step == step_redo_again) {
        redo_row(job, row, taps + job->frame.columns, job->frame.rows, 1, sums + at, pixels + at);
      } else {
        scatter_row(job, row, (job->separable && is_redone(job, row) ? pixels : sums) + at, marks + at,
                    output);
      }
    }
  }
}
