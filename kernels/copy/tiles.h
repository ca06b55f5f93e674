// The kernel that copies, converts and fills, once for all backends.
//
// Two axes are cut into tiles: columns, along which the target is densest, and rows, along which the source
// is. A tile is small enough that every cache line it touches is used up before it is evicted, which makes a
// transposing copy fast without shared memory. A grid of workers shares each tile: up to 256 on a GPU, so
// that neighbours touch neighbouring addresses, and one on a CPU. Types are arguments, and are tested once a
// row, so one small program serves every pair of them.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/copy/number.h"
#endif

// Strides and offsets count real numbers, of which a complex element has two.
struct CopyAxis {
  int64_t extent;
  int64_t source_stride;
  int64_t target_stride;
};

struct TiledAxis {
  struct CopyAxis axis;
  int64_t tiles;
  int32_t tile_extent;
  int32_t worker_bits;  // A tile has 2^worker_bits workers along this axis.
};

enum { outer_axes = 6 };

struct CopyTiles {
  struct TiledAxis columns;
  struct TiledAxis rows;
  struct CopyAxis outer[outer_axes];  // Innermost first. Unused ones have extent 1.
  int64_t workers;
  int64_t source_offset;
  int64_t target_offset;
  // Real numbers in an element. Those that the source lacks are constants: a fill's source has none.
  int32_t source_parts;
  int32_t target_parts;
  uint64_t real_constant;
  uint64_t imaginary_constant;
  struct Format source_format;
  struct Format target_format;
};

// One worker's elements in one row of a tile.
struct CopyRun {
  int64_t from;
  int64_t from_step;
  int64_t to;
  int64_t to_step;
  int count;
};

// Runs STATEMENT(T), where T is the unsigned type of this many bits.
#define WITH_WORD(bits, STATEMENT)       \
  switch (bits) {                        \
    case 8: STATEMENT(uint8_t); break;   \
    case 16: STATEMENT(uint16_t); break; \
    case 32: STATEMENT(uint32_t); break; \
    default: STATEMENT(uint64_t); break; \
  }
#define FOR_RUN for (int i = 0; i < run.count; ++i)
#define SOURCE(T) ((GLOBAL const T*)source)[run.from + i * run.from_step]
#define TARGET(T) ((GLOBAL T*)target)[run.to + i * run.to_step]

PORTABLE_FUNCTION void fill_run(struct CopyRun run, uint64_t value, GLOBAL void* target, int bits){
#define FILL(T) FOR_RUN TARGET(T) = (T)value
    WITH_WORD(bits, FILL)}

PORTABLE_FUNCTION void move_run(struct CopyRun run, GLOBAL const void* source, GLOBAL void* target, int bits){
#define MOVE(T) FOR_RUN TARGET(T) = SOURCE(T)
    WITH_WORD(bits, MOVE)}

PORTABLE_FUNCTION void convert_run(struct CopyRun run, GLOBAL const void* source, struct Format from,
                                   GLOBAL void* target, struct Format to) {
#define LOAD(T) value = SOURCE(T)
#define STORE(T) TARGET(T) = (T)value
  FOR_RUN {
    uint64_t value = 0;
    WITH_WORD(from.bits, LOAD)
    value = convert(value, from, to);
    WITH_WORD(to.bits, STORE)
  }
}

// A worker's indices along one axis of its tile: first, first + step, ...
struct CopyShare {
  int64_t first;
  int step;
  int count;
};

PORTABLE_FUNCTION struct CopyShare share_of(struct TiledAxis tiled, int64_t tile, int64_t worker) {
  const int step = 1 << tiled.worker_bits;
  const int lane = (int)(worker & (step - 1));
  const int64_t left = tiled.axis.extent - tile * tiled.tile_extent;
  const int extent = left < tiled.tile_extent ? (int)left : tiled.tile_extent;
  const struct CopyShare share = {tile * tiled.tile_extent + lane, step,
                                  (extent - lane + step - 1) >> tiled.worker_bits};
  return share;
}

// Takes the lowest digit off `number`. Most bases here are 1, and a GPU divides slowly.
PORTABLE_FUNCTION int64_t take_digit(int64_t* number, int64_t base) {
  if (base == 1) return 0;
  const int64_t digit = *number % base;
  *number /= base;
  return digit;
}

// Does the work of one worker.
PORTABLE_FUNCTION void copy_share(struct CopyTiles job, int64_t worker, GLOBAL const void* source,
                                  GLOBAL void* target) {
  int64_t tile = worker >> (job.columns.worker_bits + job.rows.worker_bits);
  const struct CopyShare columns = share_of(job.columns, take_digit(&tile, job.columns.tiles), worker);
  const struct CopyShare rows =
      share_of(job.rows, take_digit(&tile, job.rows.tiles), worker >> job.columns.worker_bits);
  int64_t from = job.source_offset + columns.first * job.columns.axis.source_stride;
  int64_t to = job.target_offset + columns.first * job.columns.axis.target_stride;
  for (int axis = 0; axis < outer_axes; ++axis) {
    const int64_t index = take_digit(&tile, job.outer[axis].extent);
    from += index * job.outer[axis].source_stride;
    to += index * job.outer[axis].target_stride;
  }

  const struct Format in = job.source_format;
  const struct Format out = job.target_format;
  const bool same = in.bits == out.bits && in.is_signed == out.is_signed && in.bias == out.bias;
  for (int i = 0; i < rows.count; ++i) {
    const int64_t row = rows.first + i * rows.step;
    for (int part = 0; part < job.target_parts; ++part) {
      const struct CopyRun run = {from + row * job.rows.axis.source_stride + part,
                                  columns.step * job.columns.axis.source_stride,
                                  to + row * job.rows.axis.target_stride + part,
                                  columns.step * job.columns.axis.target_stride, columns.count};
      if (part >= job.source_parts) {
        fill_run(run, part == 0 ? job.real_constant : job.imaginary_constant, target, out.bits);
      } else if (same) {
        move_run(run, source, target, out.bits);
      } else {
        convert_run(run, source, in, target, out);
      }
    }
  }
}
