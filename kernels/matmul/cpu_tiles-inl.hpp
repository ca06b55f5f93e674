// A tile of c stays in registers while a panel of b streams past it. Each step along k loads one row of the
// panel and broadcasts one column of a: 10 loads for 24 fused multiply-adds, or 8 for 12 with AVX2. Highway
// includes this once a target.
#if defined(TROIKA_MATMUL_TILES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TROIKA_MATMUL_TILES_INL
#undef TROIKA_MATMUL_TILES_INL
#else
#define TROIKA_MATMUL_TILES_INL
#endif

#include <array>
#include <utility>

#include "kernels/matmul/cpu_elements-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::HWY_NAMESPACE {

/// The hardware does not foresee a tile, whose rows are short and far apart. It may lie beyond the matrix.
HWY_INLINE void prefetch_tile(HostMatrix tile) {
  for (int row = 0; row < strip_rows; ++row) {
    for (int end = line_bytes; end <= panel_columns<float> * int{sizeof(float)}; end += line_bytes) {
      __builtin_prefetch(tile.at<std::byte>(row, 0) + end - 1);
    }
  }
}

/// Tiles `first` to `end` of a strip whose `c` holds sums, each as its first `vectors` vectors. Every loop
/// over a tile is unrolled, to keep it in registers.
template <typename Sum, int rows, int vectors>
void multiply_tiles(const Strip& strip, int first, int end) {
  using Tag = hn::ScalableTag<Sum>;
  constexpr int count = rows * vectors;
  // Below this depth, tiles follow each other so fast that the hardware sees their rows as streams.
  constexpr int min_prefetch_depth = 96;
  const auto place = [](HostMatrix tile, int i) {
    return tile.at<Sum>(i / vectors, 0) + i % vectors * lanes<Sum>;
  };

  for (int panel = first; panel < end; ++panel) {
    const int left = panel * panel_columns<Sum>;
    const bool resumes = strip.sums.first != nullptr;
    if (strip.depth >= min_prefetch_depth) {
      const HostMatrix next = resumes ? strip.sums : strip.c;
      const int right = left + panel_columns<Sum>;
      prefetch_tile(right < strip.columns ? next.from(0, right) : next.from(strip_rows, 0));
    }

    hn::Vec<Tag> sums[count];
#pragma GCC unroll 24
    for (int i = 0; i < count; ++i) {
      sums[i] = resumes ? hn::LoadU(Tag{}, place(strip.sums.from(0, left), i)) : hn::Zero(Tag{});
    }

    HostMatrix a = strip.a;
    HostMatrix b{strip.b.first + panel * strip.panel_bytes, strip.b.row_bytes, sizeof(Sum)};
    for (int step = strip.depth; step > 0; --step, a = a.from(0, 1), b = b.from(1, 0)) {
      // With AVX-512 a step takes several cache lines of b, which is more than the hardware fetches ahead.
      if constexpr (lanes<float> == 16) {
        for (int j = 0; j < vectors; ++j) __builtin_prefetch(b.at<Sum>(8, j * lanes<Sum>));
      }
#pragma GCC unroll 24
      for (int i = 0; i < count; ++i) {
        sums[i] = hn::MulAdd(hn::Set(Tag{}, *a.at<Sum>(i / vectors, 0)),
                             hn::LoadU(Tag{}, b.at<Sum>(0, i % vectors * lanes<Sum>)), sums[i]);
      }
    }

    const HostMatrix c = strip.c.from(0, left);
    const auto alpha = hn::Set(Tag{}, static_cast<Sum>(strip.alpha));
    const auto beta = hn::Set(Tag{}, static_cast<Sum>(strip.beta));
    if (strip.beta == 0) {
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
}

template <typename Sum, int... i>
constexpr auto every_tile(std::integer_sequence<int, i...> /*indices*/) {
  return std::array{multiply_tiles<Sum, i / panel_vectors + 1, i % panel_vectors + 1>...};
}

/// multiply_tiles for at most a panel's columns, rounded up to whole vectors.
template <typename Sum>
HWY_INLINE auto tiles_of_size(int rows, int columns) {
  static constexpr auto tiles =
      every_tile<Sum>(std::make_integer_sequence<int, strip_rows * panel_vectors>{});
  return tiles[(rows - 1) * panel_vectors + (columns - 1) / lanes<Sum>];
}

/// For a tile that ends within a vector, or whose results are narrower than its sums.
template <typename Out>
void multiply_through_buffer(const Strip& strip, int panel, int columns) {
  using Sum = SumOf<Out>;
  HWY_ALIGN Sum buffer[strip_rows][panel_columns<Sum>];
  const HostMatrix sums{reinterpret_cast<std::byte*>(buffer), sizeof(buffer[0]), sizeof(Sum)};
  const int left = panel * panel_columns<Sum>;
  Strip tile = strip;
  tile.b.first += panel * strip.panel_bytes;
  tile.c = sums;
  tile.columns = columns;
  tile.alpha = 1;
  tile.beta = 0;
  if (strip.sums.first != nullptr) {
    const hn::ScalableTag<Sum> tag;
    tile.sums = sums;
    for (int row = 0; row < strip.rows; ++row) {
      for (int j = 0; j < panel_columns<Sum>; j += lanes<Sum>) hn::Store(hn::Zero(tag), tag, buffer[row] + j);
      widen_row<Sum>(strip.sums.from(row, left), columns, sums.at<std::byte>(row, 0));
    }
  }
  tiles_of_size<Sum>(strip.rows, columns)(tile, 0, 1);
  for (int row = 0; row < strip.rows; ++row) {
    finish_row<Out>(sums.at<std::byte>(row, 0), columns, strip.alpha, strip.beta,
                    strip.c.at<std::byte>(row, left));
  }
}

template <typename Out>
void multiply(const Strip& strip) {
  using Sum = SumOf<Out>;
  constexpr int width = panel_columns<Sum>;
  const int whole = strip.columns / width;
  const int rest = strip.columns % width;
  if constexpr (std::is_same_v<Out, Sum>) {
    if (whole > 0) tiles_of_size<Sum>(strip.rows, width)(strip, 0, whole);
    if (rest > 0 && rest % lanes<Sum> == 0)
      return tiles_of_size<Sum>(strip.rows, rest)(strip, whole, whole + 1);
  } else {
    for (int panel = 0; panel < whole; ++panel) multiply_through_buffer<Out>(strip, panel, width);
  }
  if (rest > 0) multiply_through_buffer<Out>(strip, whole, rest);
}

}  // namespace troika::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
