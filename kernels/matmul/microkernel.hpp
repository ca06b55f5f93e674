// The innermost step of the CPU backend's matmul, compiled for each instruction set.
#pragma once

#include <cstdint>

namespace troika::kernels {

/// The rows of c that are held in registers at once.
inline constexpr int strip_rows = 6;
/// A multiple of the columns that are, in every instruction set.
inline constexpr int widest_panel = 64;

/// Part of a matrix in host memory.
template <typename Float>
struct HostMatrix {
  Float* first;
  std::int64_t row_stride;
  std::int64_t column_stride;

  [[nodiscard]] HostMatrix from(std::int64_t row, std::int64_t column) const {
    return {first + row * row_stride + column * column_stride, row_stride, column_stride};
  }
};

/// c = alpha * (sums + a * b) + beta * c, for up to strip_rows rows. The rows of `sums` and `c` are dense.
struct Strip {
  HostMatrix<const float> a;
  const float* packed_b;
  HostMatrix<const float> sums;  ///< Of the terms before these. It may be `c`.
  HostMatrix<float> c;
  int rows;
  int columns;
  int depth;
  float alpha;
  float beta;
};

struct Microkernel {
  /// Copies `b` into panels, each a tile wide and contiguous. `packed` is aligned to 64 bytes, and has room
  /// for `columns` rounded up to widest_panel.
  void (*pack)(HostMatrix<const float> b, int depth, int columns, float* packed);
  void (*multiply)(const Strip& strip);
};

/// The one for this CPU's best instruction set.
[[nodiscard]] Microkernel best_microkernel();

}  // namespace troika::kernels
