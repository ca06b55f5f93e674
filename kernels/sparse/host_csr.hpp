// A sparse matrix on the host, where all set-up is done.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "troika/queue.hpp"

namespace troika::kernels {

using Indices = std::vector<std::int32_t>;

/// Doubles hold the values of both types.
struct HostCsr {
  std::int32_t width = 0;
  Indices offsets{0};
  Indices columns{};
  std::vector<double> values{};

  [[nodiscard]] std::int32_t height() const { return static_cast<std::int32_t>(offsets.size() - 1); }
  /// In sorted rows: the first entry of `row` that is not left of the diagonal, and whether it is on it.
  [[nodiscard]] std::int32_t diagonal_entry(std::int32_t row) const;
  [[nodiscard]] bool has_diagonal(std::int32_t row) const;
  /// 0 where there is no entry.
  [[nodiscard]] double diagonal(std::int32_t row) const {
    return has_diagonal(row) ? values[diagonal_entry(row)] : 0;
  }

  bool operator==(const HostCsr&) const = default;
};

/// The entries by row, in their given order within each.
[[nodiscard]] HostCsr gather_rows(std::int32_t height, std::int32_t width, const Indices& rows,
                                  const Indices& columns, const std::vector<double>& values);

/// Sorts each row, and adds its duplicates in their given order.
void sort_and_add(HostCsr& matrix);

/// Each entry's row.
[[nodiscard]] Indices rows_of(const HostCsr& matrix);

[[nodiscard]] HostCsr transposed(const HostCsr& matrix);

/// A vector of any integer type, saturated; and one of f32 or f64.
[[nodiscard]] Indices download_indices(const Queue& queue, const Array& indices);
[[nodiscard]] std::vector<double> download_values(const Queue& queue, const Array& values);

/// Rounded to f32 or f64.
[[nodiscard]] Array upload_values(const Queue& queue, const std::vector<double>& values, Type type);

}  // namespace troika::kernels
