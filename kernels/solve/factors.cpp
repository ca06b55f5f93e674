// Incomplete factors with no fill, row by row, in doubles.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/solve/preconditioner.hpp"

namespace troika::kernels {
namespace {

using Range = std::pair<std::int32_t, std::int32_t>;

/// Calls visit(i, j), by rising column, for the entries of two ranges that share one. It searches the longer
/// for each of the shorter's, so a huge row does not make the time quadratic.
template <typename Visit>
void for_shared_columns(const Indices& columns, Range first, Range second, const Visit& visit) {
  const bool swaps = first.second - first.first > second.second - second.first;
  if (swaps) std::swap(first, second);
  auto found = columns.begin() + second.first;
  const auto end = columns.begin() + second.second;
  for (std::int32_t entry = first.first; entry < first.second && found != end; ++entry) {
    if (*found < columns[entry]) found = std::lower_bound(found + 1, end, columns[entry]);
    if (found == end || *found != columns[entry]) continue;
    const auto other = static_cast<std::int32_t>(found - columns.begin());
    visit(swaps ? other : entry, swaps ? entry : other);
  }
}

}  // namespace

void factor_lu(const Checks& check, HostCsr& matrix, Type type) {
  std::vector<double>& values = matrix.values;
  Indices pivots(matrix.height());
  for (std::int32_t row = 0; row < matrix.height(); ++row) {
    pivots[row] = matrix.diagonal_entry(row);
    for (std::int32_t entry = matrix.offsets[row]; entry < pivots[row]; ++entry) {
      const std::int32_t above = matrix.columns[entry];
      const double factor = values[entry] /= values[pivots[above]];
      for_shared_columns(
          matrix.columns, {entry + 1, matrix.offsets[row + 1]},
          {pivots[above] + 1, matrix.offsets[above + 1]},
          [&](std::int32_t own, std::int32_t other) { values[own] -= factor * values[other]; });
    }
    check_pivot(check, matrix.diagonal(row), type, row);
    if (!std::isfinite(values[pivots[row]]))
      check.refuse(fmt::format("the pivot of row {} (counted from 1) is {}", row + 1, values[pivots[row]]));
  }
}

void factor_cholesky(const Checks& check, HostCsr& matrix) {
  std::vector<double>& values = matrix.values;
  Indices pivots(matrix.height());
  for (std::int32_t row = 0; row < matrix.height(); ++row) {
    pivots[row] = matrix.diagonal_entry(row);
    double pivot = matrix.diagonal(row);
    for (std::int32_t entry = matrix.offsets[row]; entry < pivots[row]; ++entry) {
      const std::int32_t above = matrix.columns[entry];
      for_shared_columns(
          matrix.columns, {matrix.offsets[row], entry}, {matrix.offsets[above], pivots[above]},
          [&](std::int32_t own, std::int32_t other) { values[entry] -= values[own] * values[other]; });
      values[entry] /= values[pivots[above]];
      pivot -= values[entry] * values[entry];
    }
    if (!(pivot > 0) || std::isinf(pivot)) {
      check.refuse(fmt::format(
          "the pivot of row {} (counted from 1) is {:g}, but must be positive and finite; try jacobi or ilu0",
          row + 1, pivot));
    }
    values[pivots[row]] = std::sqrt(pivot);
  }
}

}  // namespace troika::kernels
