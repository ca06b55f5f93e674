// The innermost steps of the CPU backend's matmul, compiled for each instruction set and type. Their callers
// deal in bytes alone, so the blocking around them exists once.
#pragma once

#include <cstddef>
#include <cstdint>

#include "troika/type.hpp"

namespace troika::kernels {

/// The rows of c that are held in registers at once.
inline constexpr int strip_rows = 6;

/// Part of a matrix in host memory. Its strides count bytes.
struct HostMatrix {
  std::byte* first;
  std::int64_t row_bytes;
  std::int64_t column_bytes;

  template <typename T>
  [[nodiscard]] T* at(std::int64_t row, std::int64_t column) const {
    return reinterpret_cast<T*>(first + row * row_bytes + column * column_bytes);
  }
  [[nodiscard]] HostMatrix from(std::int64_t row, std::int64_t column) const {
    return {at<std::byte>(row, column), row_bytes, column_bytes};
  }
  [[nodiscard]] HostMatrix transposed() const { return {first, column_bytes, row_bytes}; }
};

/// c = alpha * (sums + a * b) + beta * c, for up to strip_rows rows. All but `c` have the sum's type, and the
/// rows of all but `a` are dense.
struct Strip {
  HostMatrix a;
  HostMatrix b;              ///< Its first panel. Rows are read in whole vectors.
  std::int64_t panel_bytes;  ///< From one panel to the next.
  HostMatrix sums;           ///< Of the terms before these; null if there are none. It may be `c`.
  HostMatrix c;
  int rows;
  int columns;
  int depth;
  double alpha;
  double beta;
};

/// The steps that take inputs of one type and write results of another.
struct Microkernel {
  int lanes;          ///< Sums in a vector.
  int panel_columns;  ///< The columns of c that are held in registers at once.

  /// Copies a matrix of `depth` rows into panels of the sum's type, each row-major, contiguous and `width`
  /// columns wide. Zeros pad the last one to whole vectors.
  using Pack = void (*)(HostMatrix matrix, int depth, int columns, std::byte* panels);
  Pack pack_strips;  ///< The width is strip_rows, for the transpose of `a`.
  Pack pack_panels;  ///< The width is panel_columns.
  void (*multiply)(const Strip& strip);

  /// Copies one row of an input to a dense one of the sum's type.
  void (*widen_row)(HostMatrix row, int columns, std::byte* wide);
  /// sums += row * b, where `row` and `sums` are dense and have the sum's type, and `b` is an input.
  void (*add_row_product)(const std::byte* row, HostMatrix b, int depth, int columns, std::byte* sums);
  /// c = alpha * sums + beta * c, for one dense row.
  void (*finish_row)(const std::byte* sums, int columns, double alpha, double beta, std::byte* c);
};

/// The one for this CPU's best instruction set. `result` is `input` or its sum's type.
[[nodiscard]] const Microkernel& best_microkernel(Type input, Type result);

}  // namespace troika::kernels
