// The cases on sparse matrices. Their inputs are CSR's offsets, columns and values, and then the dense
// vectors.
#pragma once

#include <functional>
#include <memory>

#include "bench/compare/case.hpp"
#include "reference/sparse.hpp"

namespace troika::compare {

/// A matrix that is made only when a case's data is.
struct SparseSource {
  Shape shape;
  std::int64_t entries = 0;
  std::function<reference::Sparse()> make;
};

/// laplace2d, laplace3d, convection2d or convection3d of a side, or powerlaw of that many rows. Nothing for
/// any other name, or for a matrix too large to index. A grid may be cut down to its lower triangle.
[[nodiscard]] std::optional<SparseSource> built_in_matrix(std::string_view name, std::int64_t size,
                                                          bool is_triangle);

// These leave the two names to their caller. The matrix is rounded to the case's type.

[[nodiscard]] Case sparse_case(const SparseCase& spec, const SparseSource& source);
/// A user's matrix times a vector; or solved to convergence, by the method that suits it.
[[nodiscard]] Case given_sparse(Type type, bool solves, const reference::Sparse& matrix);

}  // namespace troika::compare
