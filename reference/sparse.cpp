#include "reference/sparse.hpp"

#include <algorithm>
#include <map>

namespace troika::reference {
namespace {

/// SplitMix64's finaliser.
std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits + 1) * 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

/// In (0, 1], and exact in f32.
double fraction_of(std::uint64_t bits) { return static_cast<double>((bits >> 40) + 1) * 0x1p-24; }

}  // namespace

void Sparse::add(std::int64_t column, double value) {
  columns.push_back(static_cast<std::int32_t>(column));
  values.push_back(value);
}

Sum Sparse::row_times(std::int64_t row, std::span<const double> x, std::int64_t vectors,
                      std::int64_t vector) const {
  Sum sum;
  for (std::int32_t entry = offsets[row]; entry < offsets[row + 1]; ++entry)
    sum.add(static_cast<long double>(values[entry]) * x[columns[entry] * vectors + vector]);
  return sum;
}

double Sparse::residual(std::span<const double> b, std::span<const double> x) const {
  long double left = 0;
  long double whole = 0;
  for (std::int32_t row = 0; row < height(); ++row) {
    const long double rest = b[row] - row_times(row, x).value;
    left += rest * rest;
    whole += static_cast<long double>(b[row]) * b[row];
  }
  return std::isfinite(left) ? static_cast<double>(std::sqrt(whole > 0 ? left / whole : left)) : INFINITY;
}

Sparse from_entries(std::int32_t height, std::int32_t width, std::span<const std::int32_t> rows,
                    std::span<const std::int32_t> columns, std::span<const double> values) {
  std::vector<std::map<std::int32_t, double>> sorted(height);
  for (std::size_t i = 0; i < values.size(); ++i) sorted[rows[i]][columns[i]] += values[i];
  Sparse matrix{width};
  for (const auto& row : sorted) {
    for (const auto& [column, value] : row) matrix.add(column, value);
    matrix.end_row();
  }
  return matrix;
}

Sparse grid(int dimensions, std::int32_t side, double wind) {
  std::vector<std::int32_t> steps{1};
  for (int axis = 0; axis < dimensions; ++axis) steps.push_back(steps.back() * side);
  Sparse matrix{steps.back()};
  matrix.columns.reserve(std::size_t{2U * dimensions + 1} * matrix.width);
  matrix.values.reserve(matrix.columns.capacity());
  for (std::int32_t row = 0; row < matrix.width; ++row) {
    for (int axis = dimensions - 1; axis >= 0; --axis) {
      if (row / steps[axis] % side > 0) matrix.add(row - steps[axis], -1 - wind);
    }
    matrix.add(row, dimensions * (2 + wind));
    for (int axis = 0; axis < dimensions; ++axis) {
      if (row / steps[axis] % side + 1 < side) matrix.add(row + steps[axis], -1);
    }
    matrix.end_row();
  }
  return matrix;
}

std::int32_t power_law_length(std::int32_t size, std::int32_t row) {
  return std::min(static_cast<std::int32_t>(8.25 / std::sqrt(fraction_of(scrambled(row)))), size);
}

Sparse power_law(std::int32_t size) {
  Sparse matrix{size};
  for (std::int32_t row = 0; row < size; ++row) {
    // One column from each of as many equal stretches, so the row is sorted.
    const std::int64_t length = power_law_length(size, row);
    for (std::int64_t i = 0; i < length; ++i) {
      const std::uint64_t bits = scrambled(matrix.columns.size() + (std::uint64_t{1} << 32));
      const std::int64_t first = i * size / length;
      matrix.add(first + static_cast<std::int64_t>(bits % ((i + 1) * size / length - first)),
                 2 * fraction_of(bits) - 1);
    }
    matrix.end_row();
  }
  return matrix;
}

Sparse triangle(const Sparse& matrix, bool upper, bool unit_diagonal) {
  Sparse part{matrix.width};
  for (std::int32_t row = 0; row < matrix.height(); ++row) {
    if (upper && unit_diagonal) part.add(row, 1);
    for (std::int32_t entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
      const std::int32_t column = matrix.columns[entry];
      if (column == row ? !unit_diagonal : (column > row) == upper) part.add(column, matrix.values[entry]);
    }
    if (!upper && unit_diagonal) part.add(row, 1);
    part.end_row();
  }
  return part;
}

}  // namespace troika::reference
