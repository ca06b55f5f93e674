// What the host tells the kernels of every backend. docs/operations/sparse.md promises the order of addition
// that these constants set.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/dialect.h"
#endif

enum {
  tile_rows = 256,  // Also the threads of a GPU's block.
  tile_entries = 1024,
  row_chains = 32,
  panel_lanes = tile_rows / row_chains,  // On a GPU, threads that share a row of several vectors.
  level_threads = 256,
};

// Whole rows that follow each other, or else, with no rows, one piece of a row that no tile can hold.
struct __attribute__((aligned(16))) Tile {
  int32_t row;  // Or the piece's number among all pieces.
  int32_t rows;
  int32_t entry;
  int16_t entries;
  int16_t has_long_row;  // One of more than row_chains entries.
};

struct HugeRow {
  int32_t row;
  int32_t piece;
  int32_t pieces;
};

// Vectors side by side. Distances count elements.
struct Vectors {
  int64_t first;
  int64_t row_step;
  int64_t vector_step;
};

struct ProductJob {
  struct Vectors x;
  struct Vectors y;
  uint64_t alpha;
  uint64_t beta;
  int64_t vectors;
  int32_t tiles;
  int32_t is_packed;  // Whether the rows of x and y are whole, aligned packs of 16 bytes.
};

#define PRODUCT_PARAMETERS(Real)                                                                        \
  const struct ProductJob job, GLOBAL const struct Tile *__restrict tiles,                              \
      GLOBAL const int32_t *__restrict offsets, GLOBAL const int32_t *__restrict columns,               \
      GLOBAL const Real *__restrict values, GLOBAL const Real *__restrict x, GLOBAL Real *__restrict y, \
      GLOBAL Real *__restrict piece_sums
#define PRODUCT_ARGUMENTS job, tiles, offsets, columns, values, x, y, piece_sums

#define JOIN_PARAMETERS(Real)                                                                         \
  const struct ProductJob job, GLOBAL const struct HugeRow *huge_rows, GLOBAL const Real *piece_sums, \
      GLOBAL Real *y
#define JOIN_ARGUMENTS job, huge_rows, piece_sums, y

// A triangle's rows are stored level by level, and a place is a row's number in that order. `sources` are the
// places of the entries' columns, and `solved` holds the solution by place.
struct LevelsJob {
  struct Vectors b;
  struct Vectors x;
  int32_t level;  // The first that this launch solves. Only a launch of one level has several blocks.
  int32_t levels;
  int32_t rows;
  int32_t has_diagonal;
};

#define LEVELS_PARAMETERS(Real)                                                        \
  const struct LevelsJob job, GLOBAL const int32_t *__restrict level_starts,           \
      GLOBAL const int32_t *__restrict rows, GLOBAL const int32_t *__restrict offsets, \
      GLOBAL const int32_t *__restrict sources, GLOBAL const Real *__restrict values,  \
      GLOBAL const Real *__restrict diagonal, GLOBAL const Real *b, GLOBAL Real *x, GLOBAL Real *solved
#define LEVELS_ARGUMENTS job, level_starts, rows, offsets, sources, values, diagonal, b, x, solved
