// The mixed-radix kernel's arguments and geometry, alike for the host, CUDA and OpenCL. pass.hpp says what a
// pass does, and mixed_radix.h how.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/portable.h"
#endif

#define FFT_MAX_STAGES 8
#define FFT_LARGEST_RADIX 31
#define FFT_LARGEST_GENERAL_RADIX 10
#define FFT_GENERAL_THREADS 384

// FftForm's values.
enum { fft_complex, fft_real, fft_hermitian, fft_tangled };

// An FftSide, counted in points of one lane.
struct FftAccess {
  uint64_t form;
  uint64_t run;
  uint64_t count;  // 0 if every point is in memory.
  uint64_t conjugate;
  uint64_t chirped;
};

// What FftPass says of a slab. Columns and units are those of one lane.
struct FftSlab {
  uint64_t columns;
  uint64_t lanes;
  uint64_t done;
  uint64_t unit;
  struct FftAccess input;
  struct FftAccess output;
  struct FftAccess response;
};

struct FftDivisor {
  uint32_t value;
  uint32_t inverse;  // 2^31 / value, rounded up.
};

// Butterflies over one digit of a point's position. The first stage has the leading digit.
struct FftStage {
  struct FftDivisor radix;
  struct FftDivisor butterflies;  // Of one column.
  uint32_t rest;                  // The product of the later radices, which is the digit's weight.
  uint32_t twiddles;              // Where its table starts. Entry (r - 1) * rest + m is for point r.
};

// A block's columns in shared memory, and the stages that they go through.
struct FftTile {
  uint32_t threads;
  uint32_t columns;
  uint32_t length;
  uint32_t padded;  // Whether `size` is Bluestein's.
  uint32_t size;    // Points of a column on chip.
  uint32_t sweeps;  // Transforms of `size` points, one after another: 1, 2 or 4.
  // Against bank conflicts: spare slots for each value of the leading digit, and the slots of a column.
  uint32_t gap;
  uint32_t pitch;
  struct FftDivisor leading_weight;
  // How many neighbouring threads take neighbouring columns when they read, in between, and when they write.
  struct FftDivisor input_width;
  struct FftDivisor inner_width;
  struct FftDivisor output_width;
  struct FftDivisor pairs;  // Of a tangled output: length / 2 + 1.
  // Where tables start. Entry 0 of them all is the scale.
  uint32_t chirp;
  uint32_t chirp_response;
  uint32_t tangle_roots;
  uint32_t low_bits;  // Of the SplitRoots for done * length.
  uint32_t stage_count;
  struct FftStage stages[FFT_MAX_STAGES];
};

// All that is the same in every launch of a pass.
struct FftLayout {
  struct FftSlab slab;
  struct FftTile tile;
};

// An FftPlace without its buffer.
struct FftStrides {
  int64_t offset;
  int64_t slab;
  int64_t point;
  int64_t lane;
};

struct FftPlaces {
  uint64_t columns;  // Over all slabs and lanes.
  struct FftStrides input;
  struct FftStrides output;
  struct FftStrides response;
};

// Where the layout lies. OpenCL would copy an argument that is indexed at run time to every work-item.
#if defined(__OPENCL_VERSION__) && !defined(FFT_LAYOUT)
#define LAYOUT __constant
#else
#define LAYOUT const
#endif

// Exact while value times divisor is below 2^31, and a tile has at most 2^15 points.
PORTABLE_FUNCTION uint32_t quotient(uint32_t value, struct FftDivisor divisor) {
#ifdef FFT_LAYOUT
  return value / divisor.value;
#else
  return (uint32_t)((uint64_t)value * divisor.inverse >> 31);
#endif
}

// One trip of the tile through registers. Even sweeps go up the stages and odd ones down, and where one ends
// the next begins in the same visit.
struct FftVisit {
  uint32_t sweep;
  uint32_t stage;
  bool reads;
  bool turns;  // To the next sweep.
  bool writes;
  struct FftDivisor width;
};

PORTABLE_FUNCTION uint32_t visit_count(LAYOUT struct FftTile* tile) {
  return tile->sweeps * (tile->stage_count - 1) + 1;
}

PORTABLE_FUNCTION struct FftVisit visit_of(LAYOUT struct FftTile* tile, uint32_t index) {
  const uint32_t last = tile->stage_count - 1;
  struct FftVisit visit;
  visit.sweep = (uint32_t)(index > last) + (uint32_t)(index > 2 * last) + (uint32_t)(index > 3 * last);
  const uint32_t along = index - visit.sweep * last;
  visit.stage = visit.sweep % 2 == 0 ? along : last - along;
  visit.reads = index == 0;
  visit.writes = index + 1 == visit_count(tile);
  visit.turns = along == last && !visit.writes;
  visit.width = tile->inner_width;
  if (visit.writes) visit.width = tile->output_width;
  if (visit.reads) visit.width = tile->input_width;
  return visit;
}

// Which of the tile's columns a thread works on, and which of that column's butterflies it has.
struct FftSeat {
  uint32_t column;
  uint32_t butterfly;
};

PORTABLE_FUNCTION struct FftSeat seat_of(uint32_t item, struct FftDivisor width,
                                         struct FftDivisor butterflies) {
  const uint32_t row = quotient(item, width);
  const uint32_t group = quotient(row, butterflies);
  const struct FftSeat seat = {item - (row - group) * width.value, row - group * butterflies.value};
  return seat;
}

// A butterfly's number is the frequency that the earlier stages have made, plus their radices' product times
// a remainder. Its first point lies at that frequency with the digits reversed, plus the remainder.
struct FftSpot {
  uint32_t position;
  uint32_t remainder;
};

PORTABLE_FUNCTION struct FftSpot spot_of(LAYOUT struct FftTile* tile, uint32_t stage, uint32_t butterfly) {
  struct FftSpot spot = {0, butterfly};
#ifdef FFT_LAYOUT
#pragma unroll
#endif
  for (uint32_t earlier = 0; earlier < FFT_MAX_STAGES; ++earlier) {
    if (earlier == stage) break;
    const uint32_t higher = quotient(spot.remainder, tile->stages[earlier].radix);
    spot.position +=
        (spot.remainder - higher * tile->stages[earlier].radix.value) * tile->stages[earlier].rest;
    spot.remainder = higher;
  }
  spot.position += spot.remainder;
  return spot;
}

PORTABLE_FUNCTION uint32_t slot_of(LAYOUT struct FftTile* tile, uint32_t column, uint32_t position) {
  return column * tile->pitch + position + quotient(position, tile->leading_weight) * tile->gap;
}
