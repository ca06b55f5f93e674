// Operations across the ranks of an MPI communicator. Link troika::mpi.
//
// Every function here is collective: all ranks call it, in the same order, from a thread that may call MPI.
// Each rank holds only its own part of the data, on its own device, and parts may be uneven or empty.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "troika/convolve.hpp"
#include "troika/handle.hpp"
#include "troika/matmul.hpp"
#include "troika/reduce.hpp"
#include "troika/solve.hpp"

namespace troika::mpi {

namespace detail {
struct CommunicatorState;
struct RowMatrixState;
}  // namespace detail

struct CommunicatorOptions {
  /// A backend, of whose devices the ranks of a node take one each in turn; or "auto", which is CUDA, else
  /// OpenCL's GPUs, else the CPU; or one device, such as "cuda:1".
  std::string backend = "auto";
  /// The host's own queue, in place of one on that device.
  std::optional<Queue> queue{};
  /// Whether MPI takes CUDA's device memory. By default Open MPI is asked, and any other is taken not to.
  std::optional<bool> is_cuda_aware{};
  /// Whether a failure on one rank prints its message and ends the job, as MPI's own do. Otherwise it is
  /// thrown there, and the host must keep the other ranks from waiting for ever.
  bool aborts = true;
};

/// A duplicate of the host's communicator, with this rank's queue: a cheap shared handle.
class Communicator {
 public:
  /// The host has initialised MPI, and finalises it.
  explicit Communicator(MPI_Comm communicator, const CommunicatorOptions& options = {});

  [[nodiscard]] int rank() const noexcept;
  [[nodiscard]] int size() const noexcept;
  /// Among the ranks that share this node's memory.
  [[nodiscard]] int local_rank() const noexcept;
  /// The operations come after the work on this queue, and leave their results queued on it.
  [[nodiscard]] const Queue& queue() const noexcept;
  /// Whether MPI is handed this rank's arrays themselves, rather than copies in pinned memory.
  [[nodiscard]] bool is_direct() const noexcept;

 private:
  friend struct detail::CommunicatorState;

  troika::detail::Handle<detail::CommunicatorState> state_;
};

/// Runs the host's own code. What that throws on any rank is printed there, and ends the job with status 1.
/// It is not collective.
void abort_on_error(MPI_Comm communicator, const std::function<void()>& body);

struct Share {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  [[nodiscard]] std::int64_t size() const noexcept { return end - begin; }
};

/// One of `parts` runs of indices, whose lengths differ by at most one. It is not collective.
[[nodiscard]] Share share_of(Index extent, int part, int parts);

/// Replaces each element of any view by its sum, min or max over the ranks. A NaN wins.
void all_reduce(const Communicator& communicator, const Array& array, ReduceOp op = ReduceOp::sum);

/// The ranks as a row-major grid that is as square as their number allows, and this rank's place in it.
struct Grid {
  int rows = 1;
  int columns = 1;
  int row = 0;
  int column = 0;
};

/// It is not collective.
[[nodiscard]] Grid grid_of(const Communicator& communicator);

/// c = alpha * a * b + beta * c, by SUMMA. Each matrix is cut into the grid's rows and columns, and each rank
/// passes its block. `a` and `c` cut their rows alike, and `b` and `c` their columns.
void matmul(const Communicator& communicator, const Array& a, const Array& b, const Array& c,
            const MatmulOptions& options = {});

/// troika::convolve of an image whose rows are cut into bands, in the order of the ranks.
void convolve(const Communicator& communicator, const Array& image, const Filter& filter, const Array& output,
              const ConvolveOptions& options = {});

/// A square sparse matrix whose rows are cut into bands, in the order of the ranks. Its vectors are cut
/// alike. An immutable value, cheap to copy.
class RowMatrix {
 public:
  /// `rows` is this rank's band, with all the columns.
  RowMatrix(const Communicator& communicator, const SparseMatrix& rows);

  [[nodiscard]] Share share() const noexcept;
  /// The square block on the diagonal, from which to make this rank's Preconditioner.
  [[nodiscard]] const SparseMatrix& own_block() const noexcept;

 private:
  friend struct detail::RowMatrixState;

  troika::detail::Handle<const detail::RowMatrixState> state_;
};

/// y = a * x, for vectors that do not overlap.
void spmv(const Communicator& communicator, const RowMatrix& a, const Array& x, const Array& y);

/// troika::solve by SolveMethod::cg, with each rank's preconditioner for its own block. All ranks get the
/// same report, or throw the same SolveError.
SolveReport solve(const Communicator& communicator, const RowMatrix& a, const Array& b, const Array& x,
                  const SolveOptions& options = {.method = SolveMethod::cg});

}  // namespace troika::mpi
