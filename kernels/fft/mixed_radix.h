// Any pass of an FFT, once for CUDA and OpenCL GPUs: each block does a tile of whole columns on chip.
//
// A stage does butterflies over one digit of the points' positions, in registers, and puts the results back
// in the slots of shared memory that the points came from. So any thread can do any butterfly, stages of
// different radices share the block's threads evenly, and a stage costs one barrier. The first stage reads
// global memory and the last writes it. Working in place leaves the frequencies with their digits reversed,
// but only in shared memory: threads are seated in order of frequency. They sit side by side along a column
// where its points are neighbours in memory, and across columns where those are, and may change seats at any
// stage.
//
// A filter and Bluestein's convolution multiply the last stage's results where they are, and go back down the
// same stages. That sweep is the transpose of the first, so it takes reversed digits and ends in natural
// order.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/fft/points.h"
#endif

typedef struct {
  struct FftPlaces places;
  GLOBAL const Pair* input;
  GLOBAL Pair* output;
  GLOBAL const Pair* response;
  GLOBAL const Pair* chirp;
  GLOBAL const Pair* tables;
  GLOBAL const Pair* roots;
  SHARED Pair* slots;
} Memory;

#ifdef FFT_LAYOUT
#define transform mixed_butterfly
#else
INLINE void transform(uint32_t radix, Complex* v) {
  switch (radix) {
    case 2: mixed_butterfly(2, v); break;
    case 3: mixed_butterfly(3, v); break;
    case 4: mixed_butterfly(4, v); break;
    case 5: mixed_butterfly(5, v); break;
    case 6: mixed_butterfly(6, v); break;
    case 7: mixed_butterfly(7, v); break;
    case 8: mixed_butterfly(8, v); break;
    case 9: mixed_butterfly(9, v); break;
    case 10: mixed_butterfly(10, v); break;
    default: break;
  }
}
#endif

// Steps 1 and 2 of a pass, and the first of Bluestein's chirps.
INLINE void begin(Complex* v, Butterfly points, LAYOUT struct FftLayout* layout, const Memory* memory) {
  LAYOUT struct FftTile* tile = &layout->tile;
  LAYOUT struct FftSlab* slab = &layout->slab;
  const Walk walk = walk_of(points, tile->length, &slab->input, memory->places.input);
  if (slab->input.form == fft_real) {
    read_real(v, walk, (GLOBAL const Real*)memory->input);
  } else if (slab->input.form == fft_tangled) {
    read_tangled(v, walk, tile->length, memory->input, memory->tables + tile->tangle_roots);
  } else {
    read_spectrum(v, walk, &slab->input, memory->input);
  }
  if (slab->input.conjugate) conjugate_points(v, points.radix);
  if (slab->input.chirped) multiply_along_lane(v, walk, memory->chirp);
  if (slab->done > 1) {
    turn_points(v, points, points.column.index / slab->unit % slab->done, memory->roots, tile->low_bits);
  }
  if (tile->padded) multiply_along_column(v, points, memory->tables + tile->chirp);
}

// From the results of a sweep to the points of the next.
INLINE void turn_round(Complex* v, Butterfly points, uint32_t sweep, LAYOUT struct FftLayout* layout,
                       const Memory* memory) {
  LAYOUT struct FftTile* tile = &layout->tile;
  if (tile->padded && sweep % 2 == 0) {
    points.filled = points.radix;
    multiply_along_column(v, points, memory->tables + tile->chirp_response);
  } else {
    Complex response[MOST_POINTS];
    const Walk walk = walk_of(points, tile->length, &layout->slab.response, memory->places.response);
    read_spectrum(response, walk, &layout->slab.response, memory->response);
    // Between two of Bluestein's transforms, the last chirp of one cancels the first of the other.
    if (tile->padded) conjugate_points(v, points.radix);
    FOR_EACH_POINT(r, points.radix) v[r] = times(v[r], response[r]);
  }
  conjugate_points(v, points.radix);
}

// The last of Bluestein's chirps, and steps 5 and 6 of a pass. A tangled output is not written yet.
INLINE void finish(Complex* v, Butterfly points, LAYOUT struct FftLayout* layout, const Memory* memory) {
  LAYOUT struct FftTile* tile = &layout->tile;
  LAYOUT struct FftAccess* side = &layout->slab.output;
  const Walk walk = walk_of(points, tile->length, side, memory->places.output);
  if (tile->padded) {
    conjugate_points(v, points.radix);
    multiply_along_column(v, points, memory->tables + tile->chirp);
  }
  if (side->chirped) {
    conjugate_points(v, points.radix);
    multiply_along_lane(v, walk, memory->chirp);
  }
  const Real scale = from_pair(memory->tables[0]).re;
  FOR_EACH_POINT(r, points.radix) v[r] = scaled(v[r], scale);
  if (side->conjugate) conjugate_points(v, points.radix);
  if (side->form != fft_tangled) write_points(v, walk, side->form, memory->output);
}

// A long table would push the rest out of the first cache. So the specialized form reads only the twiddles of
// the first points and of every fourth, and takes the others as their products.
INLINE void twiddle(Complex* v, uint32_t radix, uint32_t rest, GLOBAL const Pair* twiddles) {
#ifdef FFT_LAYOUT
  const bool reads_all = radix * rest < 512;
#else
  const bool reads_all = true;
#endif
  Complex w[MOST_POINTS];
  FOR_EACH_POINT(r, radix) {
    if (r == 0) continue;
    w[r] = reads_all || r < 4 || r % 4 == 0 ? load_if(r < radix, twiddles, (r - 1) * rest)
                                            : times(w[r % 4], w[r / 4 * 4]);
    v[r] = times(v[r], w[r]);
  }
}

// The specialized form gives the visit's stage and its radix as literals. No index into the layout then
// depends on the layout, so a compiler can dissolve it into constants before it does anything else.
INLINE void run_visit(uint32_t index, uint32_t stage_index, uint32_t radix, LAYOUT struct FftLayout* layout,
                      const Memory* memory) {
  LAYOUT struct FftTile* tile = &layout->tile;
  const struct FftVisit visit = visit_of(tile, index);
  const struct FftStage stage = tile->stages[stage_index];
  const uint32_t step = slot_of(tile, 0, stage.rest);
  const bool comes_down = visit.sweep % 2 == 1;
  const bool goes_up = comes_down == visit.turns;

  for (uint32_t item = THREAD_INDEX; item < tile->columns * stage.butterflies.value; item += tile->threads) {
    const struct FftSeat seat = seat_of(item, visit.width, stage.butterflies);
    const uint64_t column = BLOCK_INDEX * tile->columns + seat.column;
    if (column >= memory->places.columns) continue;
    const struct FftSpot spot = spot_of(tile, stage_index, seat.butterfly);
    SHARED Pair* slots = memory->slots + slot_of(tile, seat.column, spot.position);
    GLOBAL const Pair* twiddles = memory->tables + stage.twiddles + spot.remainder;
    Butterfly points = butterfly_of(radix, seat.butterfly, stage.butterflies, tile->length);
    if (visit.reads || visit.turns || visit.writes) points.column = column_of(&layout->slab, column);

    Complex v[MOST_POINTS];
    if (visit.reads) {
      begin(v, points, layout, memory);
    } else {
      FOR_EACH_POINT(r, radix) v[r] = r < radix ? from_pair(slots[r * step]) : make_complex(0, 0);
    }
    if (comes_down && stage.rest > 1) twiddle(v, radix, stage.rest, twiddles);
    transform(radix, v);
    if (visit.turns) {
      turn_round(v, points, visit.sweep, layout, memory);
      transform(radix, v);
    }
    if (goes_up && stage.rest > 1) twiddle(v, radix, stage.rest, twiddles);
    if (visit.writes) finish(v, points, layout, memory);
    if (!visit.writes || layout->slab.output.form == fft_tangled) {
      FOR_EACH_POINT(r, radix) {
        if (r < radix) slots[r * step] = to_pair(v[r]);
      }
    }
  }
}

// A thread makes points k and length - k of the half spectrum out of the same two of the tile.
INLINE void write_tangled(LAYOUT struct FftTile* tile, const Memory* memory) {
  const struct FftStrides strides = memory->places.output;
  const uint32_t reversed_digits = tile->sweeps == 1 ? tile->stage_count : 0;
  for (uint32_t item = THREAD_INDEX; item < tile->columns * tile->pairs.value; item += tile->threads) {
    const uint32_t column = quotient(item, tile->pairs);
    const uint64_t slab = BLOCK_INDEX * tile->columns + column;
    if (slab >= memory->places.columns) continue;
    const uint32_t k = item - column * tile->pairs.value;
    const uint32_t mirror = tile->length - k;
    const struct FftSpot low_spot = spot_of(tile, reversed_digits, k);
    const struct FftSpot high_spot = spot_of(tile, reversed_digits, k == 0 ? 0 : mirror);
    Complex low = from_pair(memory->slots[slot_of(tile, column, low_spot.position)]);
    Complex high = from_pair(memory->slots[slot_of(tile, column, high_spot.position)]);
    tangle(&low, &high, from_pair(memory->tables[tile->tangle_roots + k]));
    GLOBAL Pair* output = memory->output + (strides.offset + (int64_t)slab * strides.slab);
    output[k * strides.point] = to_pair(scaled(low, REAL(0.5)));
    output[mirror * strides.point] = to_pair(scaled(high, REAL(0.5)));
  }
}

INLINE void run_pass(LAYOUT struct FftLayout* layout, const Memory* memory) {
#ifdef FFT_LAYOUT
#define VISIT(index, stage, radix)        \
  if (index > 0) SYNC_BLOCK_AND_MEMORY(); \
  run_visit(index, stage, radix, layout, memory);
  FFT_VISITS
  if (layout->slab.output.form == fft_tangled) SYNC_BLOCK_AND_MEMORY();
#else
  LAYOUT struct FftTile* tile = &layout->tile;
  for (uint32_t index = 0; index < visit_count(tile); ++index) {
    const uint32_t stage = visit_of(tile, index).stage;
    run_visit(index, stage, tile->stages[stage].radix.value, layout, memory);
    SYNC_BLOCK_AND_MEMORY();
  }
#endif
  if (layout->slab.output.form == fft_tangled) write_tangled(&layout->tile, memory);
}
