#pragma once

#include <cstdint>

#include "troika/array.hpp"
#include "troika/handle.hpp"
#include "troika/queue.hpp"
#include "troika/scalar.hpp"

namespace troika {

namespace detail {
struct SparseState;
struct TriangularState;
}  // namespace detail

// The three formats of scipy.sparse, as vectors on a device. Indices count from 0 and have any integer type.
// Values are f32 or f64.

/// Entry k is values[k] at (rows[k], columns[k]).
struct Coo {
  Shape shape;
  Array rows;
  Array columns;
  Array values;
};

/// Row i has the entries from offsets[i] up to offsets[i + 1].
struct Csr {
  Shape shape;
  Array offsets;
  Array columns;
  Array values;
};

/// Column j has the entries from offsets[j] up to offsets[j + 1].
struct Csc {
  Shape shape;
  Array offsets;
  Array rows;
  Array values;
};

/// A sparse matrix with the plan that balances its rows. An immutable value, cheap to copy, that serves any
/// number of its device's queues and threads at once.
///
/// Making or converting one is set-up: the host does it, and waits for the queue.
class TROIKA_API SparseMatrix {
 public:
  /// A copy of the entries, which may come in any order. Duplicates are added, zeros are kept, and an index
  /// outside the shape is refused. Rows, columns and entries each number less than 2^31.
  SparseMatrix(const Queue& queue, const Coo& entries);
  SparseMatrix(const Queue& queue, const Csr& entries);
  SparseMatrix(const Queue& queue, const Csc& entries);

  [[nodiscard]] const Device& device() const noexcept;
  [[nodiscard]] Type type() const noexcept;
  [[nodiscard]] const Shape& shape() const noexcept;
  [[nodiscard]] std::int64_t entries() const noexcept;

  /// New arrays with i32 indices, sorted and without duplicates. A Coo is in the order of the rows.
  [[nodiscard]] Coo to_coo(const Queue& queue) const;
  [[nodiscard]] Csr to_csr(const Queue& queue) const;
  [[nodiscard]] Csc to_csc(const Queue& queue) const;
  [[nodiscard]] SparseMatrix transposed(const Queue& queue) const;

 private:
  friend struct detail::SparseState;
  explicit SparseMatrix(std::shared_ptr<const detail::SparseState> state) : state_{std::move(state)} {}

  detail::Handle<const detail::SparseState> state_;
};

struct SpmvOptions {
  Scalar alpha = 1;
  Scalar beta = 0;  ///< At 0, `y` is never read.
  /// The same bits on every device. A device that cannot keep to that refuses.
  bool reproducible = false;
};

/// y = alpha * a * x + beta * y. `x` and `y` are vectors, or matrices with a vector in each column, of the
/// matrix's type. Any views will do, and they may overlap. Nothing waits.
TROIKA_API void spmv(const Queue& queue, const SparseMatrix& a, const Array& x, const Array& y,
                     const SpmvOptions& options = {});

struct TriangularOptions {
  bool upper = false;          ///< Which triangle is meant. Entries of the other are ignored.
  bool unit_diagonal = false;  ///< Whether the diagonal is taken as ones, whatever the matrix holds there.
  bool reproducible = false;   ///< As in SpmvOptions.
};

/// A triangle of a square matrix, with its rows sorted into levels that depend only on earlier ones. An
/// immutable value, like a SparseMatrix.
class TROIKA_API TriangularPlan {
 public:
  /// The analysis, on the host. It waits for the queue. A zero on the diagonal is refused, with its row.
  TriangularPlan(const Queue& queue, const SparseMatrix& matrix, const TriangularOptions& options = {});

  [[nodiscard]] const Device& device() const noexcept;
  /// The longest chain of rows that depend on each other.
  [[nodiscard]] std::int64_t levels() const noexcept;

 private:
  friend struct detail::TriangularState;

  detail::Handle<const detail::TriangularState> state_;
};

/// Solves triangle * x = b. `b` and `x` are as in spmv, and `x` may be `b`. Nothing waits.
TROIKA_API void solve_triangular(const Queue& queue, const TriangularPlan& triangle, const Array& b,
                                 const Array& x);

}  // namespace troika
