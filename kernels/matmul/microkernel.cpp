// A tile of c stays in registers while a panel of b streams past it. Each step along k loads one row of the
// panel and broadcasts one column of a: 10 loads for 24 fused multiply-adds, or 8 for 12 with AVX2.
#include "kernels/matmul/microkernel.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "kernels/common/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/matmul/microkernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<float>;
using Vector = hn::Vec<Tag>;

constexpr int lanes = hn::MaxLanes(Tag{});
/// AVX-512 and NEON have 32 registers, the others 16.
constexpr int panel_vectors = lanes == 16 || HWY_ARCH_ARM_A64 ? 4 : 2;
constexpr int panel_columns = panel_vectors * lanes;
static_assert(widest_panel % panel_columns == 0);

void pack_panel(HostMatrix<const float> b, int depth, int columns, float* panel) {
  // A row-major b is read in whole vectors. Otherwise a few columns are read side by side, each as a stream.
  constexpr int streams = 8;
  const int whole = b.column_stride == 1 ? columns / lanes * lanes : 0;
  for (std::int64_t row = 0; row < depth; ++row) {
    float* to = panel + row * panel_columns;
    for (int j = 0; j < whole; j += lanes)
      hn::Store(hn::LoadU(Tag{}, b.from(row, 0).first + j), Tag{}, to + j);
    // Zeros pad the last vector, since leftover subnormals there would slow the arithmetic down.
    if (columns % lanes != 0) hn::Store(hn::Zero(Tag{}), Tag{}, to + columns / lanes * lanes);
  }
  for (int left = whole; left < columns; left += streams) {
    const int right = std::min(left + streams, columns);
    for (std::int64_t row = 0; row < depth; ++row) {
      for (int j = left; j < right; ++j) panel[row * panel_columns + j] = *b.from(row, j).first;
    }
  }
}

void pack(HostMatrix<const float> b, int depth, int columns, float* packed) {
  for (int left = 0; left < columns; left += panel_columns) {
    pack_panel(b.from(0, left), depth, std::min(panel_columns, columns - left), packed + left * depth);
  }
}

/// The first `vectors` vectors of a strip. Every loop but that along k is unrolled, to keep `sums` in
/// registers.
template <int rows, int vectors>
void multiply_tile(const Strip& tile) {
  constexpr int count = rows * vectors;
  const auto place = [](auto matrix, int i) {
    return matrix.first + i / vectors * matrix.row_stride + i % vectors * lanes;
  };
  Vector sums[count];
#pragma GCC unroll 24
  for (int i = 0; i < count; ++i) sums[i] = hn::LoadU(Tag{}, place(tile.sums, i));

  const float* a = tile.a.first;
  const float* b = tile.packed_b;
  for (int step = 0; step < tile.depth; ++step, a += tile.a.column_stride, b += panel_columns) {
#pragma GCC unroll 24
    for (int i = 0; i < count; ++i) {
      sums[i] = hn::MulAdd(hn::Set(Tag{}, a[i / vectors * tile.a.row_stride]),
                           hn::Load(Tag{}, b + i % vectors * lanes), sums[i]);
    }
  }

  const HostMatrix<float> c = tile.c;
  const Vector alpha = hn::Set(Tag{}, tile.alpha);
  const Vector beta = hn::Set(Tag{}, tile.beta);
  if (tile.beta == 0) {
#pragma GCC unroll 24
    for (int i = 0; i < count; ++i) hn::StoreU(hn::Mul(alpha, sums[i]), Tag{}, place(c, i));
  } else {
#pragma GCC unroll 24
    for (int i = 0; i < count; ++i) {
      hn::StoreU(hn::MulAdd(alpha, sums[i], hn::Mul(beta, hn::LoadU(Tag{}, place(c, i)))), Tag{},
                 place(c, i));
    }
  }
}

template <int... i>
constexpr auto every_tile(std::integer_sequence<int, i...> /*indices*/) {
  return std::array{multiply_tile<i / panel_vectors + 1, i % panel_vectors + 1>...};
}

/// For any tile of at most one panel's columns. Whole vectors of `sums` and `c` are read and written.
void multiply_any_tile(const Strip& tile) {
  static constexpr auto tiles = every_tile(std::make_integer_sequence<int, strip_rows * panel_vectors>{});
  tiles[(tile.rows - 1) * panel_vectors + (tile.columns - 1) / lanes](tile);
}

/// A tile that ends within a vector works on padded copies.
void multiply_ragged_tile(const Strip& tile) {
  const auto copy = [&](auto from, HostMatrix<float> to) {
    for (int row = 0; row < tile.rows; ++row) {
      std::copy_n(from.from(row, 0).first, tile.columns, to.from(row, 0).first);
    }
  };
  HWY_ALIGN float sums[strip_rows * panel_columns] = {};
  HWY_ALIGN float c[strip_rows * panel_columns] = {};
  Strip padded = tile;
  padded.sums = {sums, panel_columns, 1};
  padded.c = {c, panel_columns, 1};
  copy(tile.sums, {sums, panel_columns, 1});
  if (tile.beta != 0) copy(tile.c, padded.c);
  multiply_any_tile(padded);
  copy(padded.c, tile.c);
}

/// The hardware does not foresee a tile of c, whose rows are short and far apart. It may lie beyond c.
void prefetch_tile(HostMatrix<float> c) {
  constexpr int line = 16;
  for (int row = 0; row < strip_rows; ++row) {
    for (int column = 0; column < panel_columns; column += line)
      __builtin_prefetch(c.from(row, column).first);
  }
}

void multiply(const Strip& strip) {
  Strip tile = strip;
  for (int left = 0; left < strip.columns; left += panel_columns) {
    tile.columns = std::min(panel_columns, strip.columns - left);
    tile.packed_b = strip.packed_b + left * strip.depth;
    tile.c = strip.c.from(0, left);
    tile.sums = strip.sums.from(0, left);
    const bool last = left + panel_columns >= strip.columns;
    prefetch_tile(last ? strip.c.from(strip_rows, 0) : tile.c.from(0, panel_columns));
    (tile.columns % lanes == 0 ? multiply_any_tile : multiply_ragged_tile)(tile);
  }
}

Microkernel microkernel() { return {pack, multiply}; }

}  // namespace
}  // namespace troika::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace troika::kernels {

HWY_EXPORT(microkernel);

Microkernel best_microkernel() { return HWY_DYNAMIC_DISPATCH(microkernel)(); }

}  // namespace troika::kernels
#endif
