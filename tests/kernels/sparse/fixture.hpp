// Sparse matrices for tests.
#pragma once

#include <algorithm>
#include <random>
#include <vector>

#include "reference/numbers.hpp"
#include "reference/sparse.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "troika/solve.hpp"

namespace troika::test {

using reference::Sparse;
using Doubles = std::vector<double>;

/// Exact in f32, between -1 and 1.
inline Doubles random_doubles(std::int64_t count, std::uint64_t seed) {
  const reference::Numbers numbers = reference::random_numbers(Type::f32, count, seed, -1, 1);
  return {numbers.begin(), numbers.end()};
}

/// Rows of these lengths, at random columns.
inline Sparse with_lengths(std::int32_t width, const std::vector<int>& lengths, std::uint64_t seed = 1) {
  std::mt19937_64 random{seed};
  Sparse matrix{width};
  for (const std::int64_t length : lengths) {
    for (std::int64_t i = 0; i < length; ++i) {
      const std::int64_t first = i * width / length;
      matrix.add(first + static_cast<std::int64_t>(random() % ((i + 1) * width / length - first)), 0);
    }
    matrix.end_row();
  }
  matrix.values = random_doubles(std::ssize(matrix.values), seed);
  return matrix;
}

/// Its elements that are not zero.
inline Sparse from_rows(const std::vector<Doubles>& rows) {
  Sparse matrix{static_cast<std::int32_t>(rows[0].size())};
  for (const Doubles& row : rows) {
    for (std::int32_t column = 0; column < matrix.width; ++column) {
      if (row[column] != 0) matrix.add(column, row[column]);
    }
    matrix.end_row();
  }
  return matrix;
}

inline Array upload_reals(const Queue& queue, const Doubles& values, Type type = Type::f64) {
  return type == Type::f64 ? queue.upload(values)
                           : queue.upload(std::vector<float>(values.begin(), values.end()));
}

inline SparseMatrix upload_sparse(const Queue& queue, const Sparse& matrix, Type type = Type::f64) {
  return {queue, Csr{{matrix.height(), matrix.width},
                     queue.upload(matrix.offsets),
                     queue.upload(matrix.columns),
                     upload_reals(queue, matrix.values, type)}};
}

inline Doubles as_doubles(const reference::Numbers& numbers) { return {numbers.begin(), numbers.end()}; }
inline reference::Numbers as_long(const Doubles& values) { return {values.begin(), values.end()}; }

}  // namespace troika::test
