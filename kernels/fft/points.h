// How the mixed-radix kernel moves a butterfly's points between global memory and registers, in each FftForm.
// Each function asks for all of its points before it uses one, so that they are in flight together.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/fft/layout.h"
#include "kernels/fft/mixed_butterflies.h"
#endif

// A complex number in memory: a vector, which every compiler moves in one access.
#if F64
typedef double2 Pair;
#else
typedef float2 Pair;
#endif

INLINE Complex from_pair(Pair pair) { return make_complex(pair.x, pair.y); }

INLINE Pair to_pair(Complex z) {
  const Pair pair = {z.re, z.im};
  return pair;
}

INLINE Complex load_if(bool present, GLOBAL const Pair* values, int64_t index) {
  return present ? from_pair(values[index]) : make_complex(0, 0);
}

typedef struct {
  uint64_t slab;
  uint64_t lane;
  uint64_t index;  // Among the lane's columns.
} Column;

INLINE Column column_of(LAYOUT struct FftSlab* slab, uint64_t index) {
  const uint64_t in_lane = index / slab->lanes;
  const uint64_t slabs_before = in_lane / slab->columns;
  const Column column = {slabs_before, index - in_lane * slab->lanes, in_lane - slabs_before * slab->columns};
  return column;
}

// Point r of the butterfly is point first + r * apart of its column.
typedef struct {
  Column column;
  uint32_t radix;
  uint32_t first;
  uint32_t apart;
  uint32_t filled;  // The points from this one on are Bluestein's padding.
} Butterfly;

INLINE Butterfly butterfly_of(uint32_t radix, uint32_t first, struct FftDivisor apart, uint32_t length) {
  const uint32_t whole = quotient(length, apart);
  const Butterfly points = {
      {0, 0, 0}, radix, first, apart.value, first < length - whole * apart.value ? whole + 1 : whole};
  return points;
}

INLINE uint32_t index_of(Butterfly points, uint32_t r) { return points.first + r * points.apart; }

// A butterfly on one side of the pass. Its point r is point first + r * apart of a lane.
typedef struct {
  Butterfly points;
  uint64_t first;
  uint64_t apart;
  uint32_t counted;  // The points from this one on are past the side's count.
  int64_t origin;    // The element that is the lane's point 0.
  int64_t stride;
} Walk;

INLINE Walk walk_of(Butterfly points, uint32_t length, LAYOUT struct FftAccess* side,
                    struct FftStrides strides) {
  const Column column = points.column;
  const uint64_t in_run = column.index % side->run;
  Walk walk;
  walk.points = points;
  walk.first = (column.index - in_run) * length + in_run + points.first * side->run;
  walk.apart = points.apart * side->run;
  walk.counted = points.radix;
  if (side->count != 0 && walk.first + (points.radix - 1) * walk.apart >= side->count) {
    walk.counted = (uint32_t)((side->count + walk.apart - 1 - min(walk.first, side->count)) / walk.apart);
  }
  walk.origin = strides.offset + (int64_t)column.slab * strides.slab + (int64_t)column.lane * strides.lane;
  walk.stride = strides.point;
  return walk;
}

INLINE uint64_t point_of(Walk walk, uint32_t r) { return walk.first + r * walk.apart; }

INLINE bool is_present(Walk walk, uint32_t r) { return r < walk.points.filled && r < walk.counted; }

INLINE int64_t element_at(Walk walk, uint64_t point) { return walk.origin + (int64_t)point * walk.stride; }

INLINE int64_t element_of(Walk walk, uint32_t r) {
  return element_at(walk, walk.first) + r * ((int64_t)walk.apart * walk.stride);
}

// The complex or the hermitian form.
INLINE void read_spectrum(Complex* v, Walk walk, LAYOUT struct FftAccess* side, GLOBAL const Pair* data) {
  if (side->form == fft_complex) {
    FOR_EACH_POINT(r, walk.points.radix) v[r] = load_if(is_present(walk, r), data, element_of(walk, r));
    return;
  }
  FOR_EACH_POINT(r, walk.points.radix) {
    const uint64_t point = point_of(walk, r);
    v[r] = load_if(is_present(walk, r), data,
                   element_at(walk, 2 * point > side->count ? side->count - point : point));
  }
  FOR_EACH_POINT(r, walk.points.radix) {
    const uint64_t twice = 2 * point_of(walk, r);
    v[r].im = twice == 0 || twice == side->count ? 0 : twice > side->count ? -v[r].im : v[r].im;
  }
}

// Makes (a + b') - i w (a - b') of a, and the conjugate of (a + b') + i w (a - b') of b.
INLINE void tangle(Complex* a, Complex* b, Complex w) {
  *b = conjugate(*b);
  butterfly_2(a, b);
  *b = times_minus_i(times(*b, w));
  butterfly_2(a, b);
  *b = conjugate(*b);
}

// A point's partner is read by another thread of the block too, so it crosses the memory bus once.
INLINE void read_tangled(Complex* v, Walk walk, uint32_t length, GLOBAL const Pair* data,
                         GLOBAL const Pair* roots) {
  FOR_EACH_POINT(r, walk.points.radix) {
    const uint32_t k = index_of(walk.points, r);
    const bool present = r < walk.points.filled;
    Complex partner = load_if(present, data, element_at(walk, length - k));
    v[r] = load_if(present, data, element_of(walk, r));
    if (r == 0 && k == 0) v[r].im = partner.im = 0;
    tangle(v + r, &partner, scaled(conjugate(load_if(present, roots, k)), -1));
  }
}

INLINE void read_real(Complex* v, Walk walk, GLOBAL const Real* data) {
  FOR_EACH_POINT(r, walk.points.radix)
  v[r] = make_complex(is_present(walk, r) ? data[element_of(walk, r)] : 0, 0);
}

// The complex or the real form.
INLINE void write_points(const Complex* v, Walk walk, uint64_t form, GLOBAL Pair* data) {
  FOR_EACH_POINT(r, walk.points.radix) {
    if (!is_present(walk, r)) continue;
    if (form == fft_real) {
      ((GLOBAL Real*)data)[element_of(walk, r)] = v[r].re;
    } else {
      data[element_of(walk, r)] = to_pair(v[r]);
    }
  }
}

INLINE void conjugate_points(Complex* v, uint32_t radix) { FOR_EACH_POINT(r, radix) v[r] = conjugate(v[r]); }

// By a table with an entry for each point of the lane.
INLINE void multiply_along_lane(Complex* v, Walk walk, GLOBAL const Pair* table) {
  FOR_EACH_POINT(r, walk.points.radix) {
    v[r] = times(v[r], load_if(is_present(walk, r), table, (int64_t)point_of(walk, r)));
  }
}

// By a table with an entry for each point of the column.
INLINE void multiply_along_column(Complex* v, Butterfly points, GLOBAL const Pair* table) {
  FOR_EACH_POINT(r, points.radix) v[r] = times(v[r], load_if(r < points.filled, table, index_of(points, r)));
}

INLINE Complex split_root(GLOBAL const Pair* roots, uint32_t low_bits, uint64_t index) {
  const uint64_t low_count = (uint64_t)1 << low_bits;
  return times(from_pair(roots[index & (low_count - 1)]), from_pair(roots[low_count + (index >> low_bits)]));
}

// Turns point j of the column by root j * k. Looking roots up is a gather, so they are products of the first
// four points' roots and those of every fourth step.
INLINE void turn_points(Complex* v, Butterfly points, uint64_t k, GLOBAL const Pair* roots,
                        uint32_t low_bits) {
  Complex fine[4];
  Complex coarse = make_complex(1, 0);
  FOR_EACH_POINT(r, points.radix) {
    const uint32_t j = r >= points.filled ? 0 : r < 4 ? index_of(points, r) : r * points.apart;
    if (r < 4) {
      fine[r] = split_root(roots, low_bits, j * k);
    } else if (r % 4 == 0) {
      coarse = split_root(roots, low_bits, j * k);
    }
    v[r] = times(v[r], r < 4 ? fine[r] : times(fine[r % 4], coarse));
  }
}
