#include "kernels/sparse/host_csr.hpp"

#include <algorithm>

#include <numeric>
#include <tuple>

#include "troika/copy.hpp"

namespace troika::kernels {
namespace {

template <typename T>
std::vector<T> download_as(const Queue& queue, const Array& array) {
  if (array.type() == type_of<T> && array.is_contiguous()) return queue.download<T>(array);
  const Array converted = queue.scratch(type_of<T>, array.shape());
  copy(queue, array, converted);
  return queue.download<T>(converted);
}

}  // namespace

std::int32_t HostCsr::diagonal_entry(std::int32_t row) const {
  const auto first = columns.begin();
  return static_cast<std::int32_t>(std::lower_bound(first + offsets[row], first + offsets[row + 1], row) -
                                   first);
}

bool HostCsr::has_diagonal(std::int32_t row) const {
  const std::int32_t entry = diagonal_entry(row);
  return entry < offsets[row + 1] && columns[entry] == row;
}

HostCsr gather_rows(std::int32_t height, std::int32_t width, const Indices& rows, const Indices& columns,
                    const std::vector<double>& values) {
  HostCsr matrix{width, Indices(height + std::size_t{1}), Indices(rows.size()),
                 std::vector<double>(rows.size())};
  for (const std::int32_t row : rows) ++matrix.offsets[row];
  std::partial_sum(matrix.offsets.begin(), matrix.offsets.end(), matrix.offsets.begin());
  for (std::size_t entry = rows.size(); entry-- > 0;) {  // Each row fills from its end back to its start.
    const std::int32_t place = --matrix.offsets[rows[entry]];
    matrix.columns[place] = columns[entry];
    matrix.values[place] = values[entry];
  }
  return matrix;
}

void sort_and_add(HostCsr& matrix) {
  auto& [width, offsets, columns, values] = matrix;
  std::vector<std::tuple<std::int32_t, std::int32_t, double>> unsorted;
  std::int32_t kept = 0;
  for (std::int32_t row = 0, begin = 0; row < matrix.height(); ++row) {
    const std::int32_t end = offsets[row + 1];
    if (!std::is_sorted(columns.begin() + begin, columns.begin() + end)) {
      unsorted.clear();
      for (std::int32_t entry = begin; entry < end; ++entry)
        unsorted.emplace_back(columns[entry], entry, values[entry]);
      std::ranges::sort(unsorted);
      for (std::int32_t entry = begin; entry < end; ++entry)
        std::tie(columns[entry], std::ignore, values[entry]) = unsorted[entry - begin];
    }
    for (; begin < end; ++begin) {
      if (kept > offsets[row] && columns[kept - 1] == columns[begin]) {
        values[kept - 1] += values[begin];
      } else {
        columns[kept] = columns[begin];
        values[kept++] = values[begin];
      }
    }
    offsets[row + 1] = kept;
  }
  columns.resize(kept);
  values.resize(kept);
}

Indices rows_of(const HostCsr& matrix) {
  Indices rows;
  rows.reserve(matrix.columns.size());
  for (std::int32_t row = 0; row < matrix.height(); ++row) rows.resize(matrix.offsets[row + 1], row);
  return rows;
}

HostCsr transposed(const HostCsr& matrix) {
  return gather_rows(matrix.width, matrix.height(), matrix.columns, rows_of(matrix), matrix.values);
}

Indices download_indices(const Queue& queue, const Array& indices) {
  return download_as<std::int32_t>(queue, indices);
}

std::vector<double> download_values(const Queue& queue, const Array& values) {
  if (values.type() == Type::f64) return download_as<double>(queue, values);
  const std::vector<float> narrow = download_as<float>(queue, values);
  return {narrow.begin(), narrow.end()};
}

Array upload_values(const Queue& queue, const std::vector<double>& values, Type type) {
  return type == Type::f64 ? queue.upload(values)
                           : queue.upload(std::vector<float>(values.begin(), values.end()));
}

}  // namespace troika::kernels
