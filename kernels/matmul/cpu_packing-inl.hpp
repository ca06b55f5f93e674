// Copying an input into the panels that tiles read: contiguous, row-major and of the sum's type. Highway
// includes this once a target.
#if defined(TROIKA_MATMUL_PACKING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TROIKA_MATMUL_PACKING_INL
#undef TROIKA_MATMUL_PACKING_INL
#else
#define TROIKA_MATMUL_PACKING_INL
#endif

#include <algorithm>
#include <bit>

#include "kernels/matmul/cpu_elements-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::HWY_NAMESPACE {

/// Where the i-th of the vectors that cover `width` columns starts. The last may overlap the one before.
constexpr int start_of_vector(int i, int vector_lanes, int width) {
  return std::min(i * vector_lanes, width - vector_lanes);
}

/// Whole panels of a row-major matrix. A few rows go across all of them at once, so both the reads and the
/// writes are in runs of whole cache lines.
template <typename In, int width>
void copy_panels(HostMatrix matrix, int depth, int columns, SumOf<In>* panels) {
  constexpr hn::CappedTag<SumOf<In>, std::bit_floor(unsigned{width})> tag;
  constexpr int step = hn::MaxLanes(tag);
  constexpr int band = 8;
  for (int top = 0; top < depth; top += band) {
    const int bottom = std::min(top + band, depth);
    for (int left = 0; left < columns; left += width) {
      for (int row = top; row < bottom; ++row) {
        const In* const from = matrix.at<In>(row, 0) + left;
        for (int j = 0; j < width; j += line_bytes / sizeof(In)) {
          __builtin_prefetch(matrix.at<In>(row + band, 0) + left + j, 0, 2);
        }
        for (int i = 0; i * step < width; ++i) {
          const int j = start_of_vector(i, step, width);
          hn::StoreU(load(tag, from + j), tag, panels + left * depth + row * width + j);
        }
      }
    }
  }
}

/// Transposes a square of 128-bit vectors by perfect shuffles.
template <typename Tag, int side>
HWY_INLINE void transpose([[maybe_unused]] Tag tag, [[maybe_unused]] hn::Vec<Tag> (&square)[side]) {
#if HWY_TARGET != HWY_SCALAR
  for (int round = 1; round < side; round *= 2) {
    hn::Vec<Tag> mixed[side];
    for (int i = 0; i < side / 2; ++i) {
      mixed[2 * i] = hn::InterleaveLower(tag, square[i], square[i + side / 2]);
      mixed[2 * i + 1] = hn::InterleaveUpper(tag, square[i], square[i + side / 2]);
    }
    for (int i = 0; i < side; ++i) square[i] = mixed[i];
  }
#endif
}

/// Whole panels of a column-major matrix. A few columns are read side by side, each as a stream.
template <typename In, int width>
void transpose_panels(HostMatrix matrix, int depth, int columns, SumOf<In>* panels) {
  using Tag = hn::CappedTag<SumOf<In>, 16 / sizeof(SumOf<In>)>;
  constexpr int side = hn::MaxLanes(Tag{});
  constexpr int streams = std::min(width, 8);
  for (int left = 0; left < columns; left += streams) {
    SumOf<In>* const to = panels + left / width * width * depth + left % width;
    const HostMatrix from{matrix.at<std::byte>(0, left), sizeof(In), matrix.column_bytes};
    int row = 0;
    for (; row + side <= depth; row += side) {
      if (row % (line_bytes / sizeof(In)) == 0) {
        for (int j = 0; j < streams; ++j) __builtin_prefetch(from.at<In>(row, streams + j), 0, 2);
      }
#pragma GCC unroll 4
      for (int i = 0; i < (streams + side - 1) / side; ++i) {
        const int j = start_of_vector(i, side, streams);
        hn::Vec<Tag> square[side];
        for (int s = 0; s < side; ++s) square[s] = load(Tag{}, from.at<In>(row, j + s));
        transpose(Tag{}, square);
        for (int s = 0; s < side; ++s) hn::StoreU(square[s], Tag{}, to + (row + s) * width + j);
      }
    }
    for (; row < depth; ++row) {
      widen_row<In>(from.from(row, 0), streams, reinterpret_cast<std::byte*>(to + row * width));
    }
  }
}

template <typename In, int width>
void pack(HostMatrix matrix, int depth, int columns, std::byte* packed) {
  using Sum = SumOf<In>;
  auto* const panels = reinterpret_cast<Sum*>(packed);
  const int whole = columns / width * width;
  if (whole > 0) {
    (matrix.column_bytes == sizeof(In) ? copy_panels<In, width> : transpose_panels<In, width>)(matrix, depth,
                                                                                               whole, panels);
  }
  if (whole == columns) return;
  // Leftover subnormals in the padding would slow the arithmetic down.
  Sum* const last = panels + whole * depth;
  std::fill_n(last, width * depth, Sum{0});
  for (int row = 0; row < depth; ++row) {
    widen_row<In>(matrix.from(row, whole), columns - whole, reinterpret_cast<std::byte*>(last + row * width));
  }
}

}  // namespace troika::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
