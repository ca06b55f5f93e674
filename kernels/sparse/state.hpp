// What stands behind a SparseMatrix and a TriangularPlan.
#pragma once

#include <string_view>
#include <vector>

#include "kernels/common/checks.hpp"
#include "kernels/sparse/host_csr.hpp"
#include "troika/sparse.hpp"

namespace troika::detail {

/// Sorted CSR without duplicates, and the tiles of job.h.
struct SparseState {
  /// `matrix` is sorted.
  [[nodiscard]] static std::shared_ptr<const SparseState> make(const Queue& queue,
                                                               const kernels::HostCsr& matrix, Type type);
  [[nodiscard]] static const SparseState& of(const SparseMatrix& matrix) { return *matrix.state_; }

  [[nodiscard]] kernels::HostCsr download(const kernels::Checks& check, const Queue& queue) const;

  Device device;
  Csr csr;
  Buffer tiles;
  Buffer huge_rows;
  std::int64_t pieces = 0;
};

struct TriangularState {
  /// Levels that one launch solves where blocks cannot wait for each other.
  struct Step {
    std::int32_t level;
    std::int32_t levels;
    std::int32_t blocks;
  };

  /// `matrix` is sorted and square.
  [[nodiscard]] static std::shared_ptr<const TriangularState> make(const kernels::Checks& check,
                                                                   const Queue& queue,
                                                                   const kernels::HostCsr& matrix, Type type,
                                                                   const TriangularOptions& options);
  [[nodiscard]] static const TriangularState& of(const TriangularPlan& plan) { return *plan.state_; }

  /// For vectors that are apart, or the same.
  void solve(const Queue& queue, const Array& b, const Array& x) const;

  Device device;
  Array level_starts;
  Array rows;
  Array offsets;
  Array sources;
  Array values;
  Array diagonal;  ///< Empty if it is all ones.
  std::vector<Step> steps;
};

}  // namespace troika::detail

namespace troika::kernels {

[[nodiscard]] Kernel sparse_kernel(const Device& device, std::string_view name, Type type);

/// Refuses a matrix, plan or preconditioner of another device than the queue's.
void check_same_device(const Checks& check, std::string_view name, const Device& device, const Queue& queue);

/// The matrix on the host. Refuses one that is not square.
[[nodiscard]] HostCsr download_square(const Checks& check, const Queue& queue, const SparseMatrix& matrix);
void check_square(const Checks& check, const SparseMatrix& matrix);

/// `array` is on the device, has the matrix's type, and is a vector of `length` or, if allowed, several.
void check_vectors(const Checks& check, std::string_view name, const Array& array, Type type,
                   std::int64_t length, bool may_be_several);

/// Refuses a pivot that is zero in `type`. `row` counts from 0, and the message from 1.
void check_pivot(const Checks& check, double pivot, Type type, std::int32_t row);

}  // namespace troika::kernels
