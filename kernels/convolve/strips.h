// What the dense and the separable GPU kernel are made of, once for CUDA and OpenCL: reading a column of any
// image into registers, sliding a line of taps over a strip of sums, and writing a column of any output.
//
// A column is one channel of one pixel in each row, and neighbouring threads take neighbouring columns. So a
// warp reads and writes along a row whatever the offset, the strides and the number of channels. Types are
// arguments, tested once a column, so that one program serves all whose sums are f32.
//
// Defined before this file: F64, as 1 if the sums are f64 and otherwise as 0.
#ifdef __OPENCL_VERSION__
#if F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#define BITS_AS_FLOAT as_float
#define FLOAT_AS_BITS as_uint
#define ROUNDED_UNSIGNED convert_uint_sat_rte
#else
#pragma once
#include "kernels/convolve/border.h"
#include "kernels/convolve/tile_job.h"
#define BITS_AS_FLOAT __uint_as_float
#define FLOAT_AS_BITS __float_as_uint
#define ROUNDED_UNSIGNED __float2uint_rn
#endif

#if F64
typedef double Real;
#else
typedef float Real;
#endif

enum {
  strip = strip_bytes / sizeof(Real),
  max_fetch = strip + strip / 2,  // Rows that a thread has on their way from memory at once.
};

// Four values to and from shared memory at a multiple of 16 bytes.
#if F64
INLINE void read_quad(Real* values, SHARED const Real* source) {
  const double2 low = ((SHARED const double2*)source)[0];
  const double2 high = ((SHARED const double2*)source)[1];
  values[0] = low.x;
  values[1] = low.y;
  values[2] = high.x;
  values[3] = high.y;
}

INLINE void write_quad(SHARED Real* target, const Real* values) {
  const double2 low = {values[0], values[1]};
  const double2 high = {values[2], values[3]};
  ((SHARED double2*)target)[0] = low;
  ((SHARED double2*)target)[1] = high;
}
#else
INLINE void read_quad(Real* values, SHARED const Real* source) {
  const float4 quad = *(SHARED const float4*)source;
  values[0] = quad.x;
  values[1] = quad.y;
  values[2] = quad.z;
  values[3] = quad.w;
}

INLINE void write_quad(SHARED Real* target, const Real* values) {
  const float4 quad = {values[0], values[1], values[2], values[3]};
  *(SHARED float4*)target = quad;
}
#endif

INLINE int clamp_count(int64_t count, int most) { return count < 0 ? 0 : count > most ? most : (int)count; }

// Where a block's tile starts in the output.
struct Tile {
  int64_t image;
  int64_t top;
  int64_t left;
  int64_t channel;
};

// A tile's groups of channels are neighbouring blocks, so that they share the cache lines they interleave in.
INLINE struct Tile tile_of(const struct TileJob* job, uint32_t block) {
  const uint32_t place = block / job->groups;
  const uint32_t band = place / job->tiles_across;
  const uint32_t image = band / job->tiles_down;
  const struct Tile tile = {image, (int64_t)(band - image * job->tiles_down) * strip,
                            (int64_t)(place - band * job->tiles_across) * job->tile_pixels,
                            (int64_t)(block - place * job->groups) * job->group_channels};
  return tile;
}

// The pixel and the channel of a tile's column, counted from the tile's first.
INLINE int pixel_of(const struct TileJob* job, int column) { return column * job->group_reciprocal >> 16; }
INLINE int channel_of(const struct TileJob* job, int column) {
  return column - pixel_of(job, column) * job->group_channels;
}

// Borders cost a look-up for each row and each column, and none for a pixel. Whatever is Border::constant is
// read from row or column 0 and replaced afterwards, so that no load waits behind a branch.
INLINE int64_t row_offset(const struct TileJob* job, int64_t y) {
  const int64_t row = border_index(y, job->image_height, job->border);
  return row < 0 ? 0 : row * job->image.row_stride;
}

struct Column {
  GLOBAL const uint8_t* start;  // In row 0.
  bool is_constant;
};

// The image under a tile's `column`, for the filter's column `tap`.
INLINE struct Column image_column(const struct TileJob* job, GLOBAL const uint8_t* image, struct Tile tile,
                                  int column, int64_t tap) {
  const int64_t x =
      border_index(tile.left + pixel_of(job, column) + tap - job->left, job->width, job->border);
  const int64_t channel = tile.channel + channel_of(job, column);
  const struct Column found = {image + job->image.offset + tile.image * job->image.batch_stride +
                                   (x < 0 ? 0 : x) * job->image.pixel_stride +
                                   (channel < job->channels ? channel : 0) * job->image.element_bytes,
                               x < 0};
  return found;
}

INLINE Real fetch_element(GLOBAL const uint8_t* place, int bytes) {
  if (bytes == 1) return BITS_AS_FLOAT((uint32_t)*place);
  if (bytes == 2) return BITS_AS_FLOAT((uint32_t)*(GLOBAL const uint16_t*)place);
  return *(GLOBAL const Real*)place;
}

INLINE void fetch_elements(Real* pixels, int capacity, GLOBAL const uint8_t* start,
                           SHARED const int64_t* row_offsets, int count, int bytes) {
#pragma unroll
  for (int quad = 0; quad < max_fetch; quad += 4) {
    if (quad >= capacity || quad >= count) break;
#pragma unroll
    for (int row = quad; row < quad + 4; ++row) pixels[row] = fetch_element(start + row_offsets[row], bytes);
  }
}

// Starts to read `count` rows of a column, rounded up to a multiple of 4, and at most `capacity`, a constant.
// The other pixels are left unset. Nothing here uses what it loads, so all of them are in flight together.
INLINE void fetch_column(Real* pixels, int capacity, const struct TileJob* job, struct Column column,
                         SHARED const int64_t* row_offsets, int count) {
  if (F64 || job->image.element_bytes == sizeof(Real)) {
    fetch_elements(pixels, capacity, column.start, row_offsets, count, sizeof(Real));
  } else if (job->image.element_bytes == 1) {
    fetch_elements(pixels, capacity, column.start, row_offsets, count, 1);
  } else {
    fetch_elements(pixels, capacity, column.start, row_offsets, count, 2);
  }
}

// Turns what fetch_column read, from row `top` down, into the values that the filter sees.
INLINE void decode_column(Real* pixels, int capacity, const struct TileJob* job, struct Column column,
                          int64_t top, Real border_value) {
  if (!F64 && job->image.element_bytes != sizeof(Real)) {
#pragma unroll
    for (int row = 0; row < max_fetch; ++row) {
      if (row < capacity) pixels[row] = (Real)FLOAT_AS_BITS((float)pixels[row]);
    }
  }
  if (job->border != border_constant) return;
  const int begin = clamp_count(-top, capacity);
  const int end = column.is_constant ? 0 : clamp_count(job->image_height - top, capacity);
  if (begin == 0 && end == capacity) return;
#pragma unroll
  for (int row = 0; row < max_fetch; ++row) {
    if (row < capacity && (row < begin || row >= end)) pixels[row] = border_value;
  }
}

// Taps are applied four at a time, so a line of them is padded in front to a multiple of 4.
INLINE int padding_of(int taps) { return -taps & 3; }

// The padding is skipped rather than zero, since zero times a NaN would spread it.
INLINE void apply_quad(Real* sums, const Real* window, SHARED const Real* taps, int padding) {
  Real weights[4];
  read_quad(weights, taps);
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    if (i < 3 && i < padding) continue;
#pragma unroll
    for (int k = strip - 1; k >= 0; --k) sums[k] = fma(weights[i], window[k + i], sums[k]);
  }
}

// sums[k] += taps[i] * line[(k + i - padding) * pitch] for each i from `padding` up to `count`, or up to
// `strip` if that is less. The window slides in registers: one more pixel serves a whole strip of FMAs. It is
// read four pixels ahead, and so up to four past the last that is used.
INLINE void slide(Real* sums, SHARED const Real* line, int pitch, SHARED const Real* taps, int padding,
                  int count) {
  Real window[2 * strip];
  const int start = -padding * pitch;
#pragma unroll
  for (int k = 0; k < strip + 3; ++k) window[k] = k < 3 && k < padding ? 0 : line[start + k * pitch];
#pragma unroll
  for (int i = 0; i < strip; i += 4) {
    if (i > 0 && i >= count) break;
#pragma unroll
    for (int k = strip + 3 + i; k < strip + 7 + i; ++k) {
      if (k < 2 * strip) window[k] = line[start + k * pitch];
    }
    apply_quad(sums, window + i, taps + i, i == 0 ? padding : 0);
  }
}

INLINE void store_elements(GLOBAL uint8_t* target, int64_t stride, const Real* sums, int count, int bytes) {
#pragma unroll
  for (int row = 0; row < strip; ++row, target += stride) {
    if (bytes == sizeof(Real)) {
      if (row < count) *(GLOBAL Real*)target = sums[row];
    } else {
      const uint32_t value = min(ROUNDED_UNSIGNED((float)sums[row]), bytes == 1 ? 0xFFU : 0xFFFFU);
      if (row < count && bytes == 1) *target = (uint8_t)value;
      if (row < count && bytes == 2) *(GLOBAL uint16_t*)target = (uint16_t)value;
    }
  }
}

// Writes as much of a tile's `column` as lies in the output.
INLINE void store_column(const struct TileJob* job, GLOBAL uint8_t* output, struct Tile tile, int column,
                         const Real* sums) {
  const int64_t x = tile.left + pixel_of(job, column);
  const int64_t channel = tile.channel + channel_of(job, column);
  if (pixel_of(job, column) >= job->tile_pixels || x >= job->width || channel >= job->channels) return;
  const struct ImageLayout layout = job->output;
  GLOBAL uint8_t* target = output + layout.offset + tile.image * layout.batch_stride +
                           tile.top * layout.row_stride + x * layout.pixel_stride +
                           channel * layout.element_bytes;
  const int count = clamp_count(job->output_height - tile.top, strip);
  if (F64 || layout.element_bytes == sizeof(Real)) {
    store_elements(target, layout.row_stride, sums, count, sizeof(Real));
  } else if (layout.element_bytes == 1) {
    store_elements(target, layout.row_stride, sums, count, 1);
  } else {
    store_elements(target, layout.row_stride, sums, count, 2);
  }
}
