#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "reference/sum.hpp"

namespace troika::reference {

/// CSR, with sorted rows and no duplicates.
struct Sparse {
  std::int32_t width = 0;
  std::vector<std::int32_t> offsets{0};
  std::vector<std::int32_t> columns{};
  std::vector<double> values{};

  [[nodiscard]] std::int32_t height() const { return static_cast<std::int32_t>(offsets.size() - 1); }
  void add(std::int64_t column, double value);
  void end_row() { offsets.push_back(static_cast<std::int32_t>(columns.size())); }

  /// One element of the product with column `vector` of `x`, which has `vectors` of them.
  [[nodiscard]] Sum row_times(std::int64_t row, std::span<const double> x, std::int64_t vectors = 1,
                              std::int64_t vector = 0) const;
  /// |b - this x| / |b|, or without the division if b is 0.
  [[nodiscard]] double residual(std::span<const double> b, std::span<const double> x) const;
};

/// From entries in any order, with duplicates added.
[[nodiscard]] Sparse from_entries(std::int32_t height, std::int32_t width, std::span<const std::int32_t> rows,
                                  std::span<const std::int32_t> columns, std::span<const double> values);

/// The 5- or 7-point Laplacian of a grid, with an upwind term of this strength along each axis.
[[nodiscard]] Sparse grid(int dimensions, std::int32_t side, double wind = 0);

/// The length of a row of power_law, about 16 on average, whose tail falls with the square.
[[nodiscard]] std::int32_t power_law_length(std::int32_t size, std::int32_t row);
/// A square matrix with columns spread at random, and values from -1 to 1.
[[nodiscard]] Sparse power_law(std::int32_t size);

/// One triangle with its diagonal, which is ones if `unit_diagonal`.
[[nodiscard]] Sparse triangle(const Sparse& matrix, bool upper, bool unit_diagonal);

}  // namespace troika::reference
