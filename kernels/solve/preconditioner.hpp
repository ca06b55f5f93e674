#pragma once

#include <optional>

#include "kernels/sparse/state.hpp"
#include "troika/solve.hpp"

namespace troika::detail {

struct PreconditionerState {
  [[nodiscard]] static const PreconditionerState& of(const Preconditioner& preconditioner) {
    return *preconditioner.state_;
  }

  /// For vectors that are apart, or the same.
  void apply(const Queue& queue, const Array& input, const Array& output) const;

  Device device;
  Preconditioning kind;
  Type type;
  std::int64_t size;
  std::optional<Array> reciprocals{};  ///< Of the diagonal, for jacobi.
  std::shared_ptr<const TriangularState> lower{};
  std::shared_ptr<const TriangularState> upper{};
};

}  // namespace troika::detail

namespace troika::kernels {

/// Replaces a sorted square matrix by L below the diagonal, whose own is ones, and U on and above it.
void factor_lu(const Checks& check, HostCsr& matrix, Type type);

/// Replaces its lower triangle by that of L, where L L^T stands for the matrix.
void factor_cholesky(const Checks& check, HostCsr& matrix);

}  // namespace troika::kernels
