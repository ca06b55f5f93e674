#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "troika/sparse.hpp"

namespace troika {

namespace detail {
struct PreconditionerState;
}  // namespace detail

enum class SolveMethod {
  cg,        ///< Conjugate gradients, for a symmetric positive definite matrix.
  bicgstab,  ///< For any square matrix. It restarts on a breakdown.
};

enum class Preconditioning {
  none,
  jacobi,  ///< The diagonal.
  ic0,     ///< Incomplete Cholesky factors of the lower triangle, with no fill.
  ilu0,    ///< Incomplete LU factors, with no fill and no pivoting.
};

/// Why a solver stopped. Only the first is a success.
enum class SolveStop {
  converged,
  iteration_limit,
  breakdown,   ///< A division by zero, which restarts did not get past.
  stagnated,   ///< Rounding keeps the true residual above the tolerance.
  not_finite,  ///< A NaN or an infinity in the data, or an overflow.
};

/// The enumerator's spelling, such as "ilu0". An unknown name is an error that lists the known ones.
[[nodiscard]] TROIKA_API std::string_view name_of(SolveMethod method);
[[nodiscard]] TROIKA_API std::string_view name_of(Preconditioning preconditioning);
[[nodiscard]] TROIKA_API std::string_view name_of(SolveStop stop);
[[nodiscard]] TROIKA_API SolveMethod parse_solve_method(std::string_view name);
[[nodiscard]] TROIKA_API Preconditioning parse_preconditioning(std::string_view name);

/// What stands in for a square matrix's inverse. An immutable value, like a SparseMatrix. It also serves
/// other matrices of that size and type.
class TROIKA_API Preconditioner {
 public:
  /// Factorises on the host, and waits for the queue. A pivot that is zero, or for ic0 not positive, is
  /// refused with its row.
  Preconditioner(const Queue& queue, const SparseMatrix& matrix, Preconditioning kind);

  [[nodiscard]] Preconditioning kind() const noexcept;

 private:
  friend struct detail::PreconditionerState;

  detail::Handle<const detail::PreconditionerState> state_;
};

/// Applies it to the vector `input`, which `output` may be. Nothing waits.
TROIKA_API void precondition(const Queue& queue, const Preconditioner& preconditioner, const Array& input,
                             const Array& output);

struct SolveOptions {
  SolveMethod method = SolveMethod::bicgstab;
  std::optional<Preconditioner> preconditioner{};
  /// Of |b - a x| / |b|, in the 2-norm. By default 1e-8 in f64, and 1e-5 in f32.
  std::optional<double> tolerance{};
  /// By default 100 times the number of rows.
  std::optional<std::int64_t> max_iterations{};
  /// Whether `x` holds a first guess. Otherwise that is zero, and `x` is never read.
  bool has_guess = false;
  /// Whether stopping for any other cause is a SolveError. Otherwise, look at the report.
  bool must_converge = true;
  bool reproducible = false;  ///< As in SpmvOptions.
  /// Called now and then, with the iterations so far and an estimate of the residual. What it throws ends the
  /// solve, and leaves `x` as it was.
  std::function<void(std::int64_t iterations, double residual)> on_progress{};
};

struct SolveReport {
  SolveStop stop = SolveStop::converged;
  std::int64_t iterations = 0;
  std::int64_t restarts = 0;
  double residual = 0;  ///< |b - a x| / |b|, worked out from the final x. It is 0 if b is.
};

/// Its code is no_convergence.
class TROIKA_API SolveError : public Error {
 public:
  SolveError(const std::string& message, const SolveReport& report)
      : Error{ErrorCode::no_convergence, message}, report_{report} {}

  [[nodiscard]] const SolveReport& report() const noexcept { return report_; }

 private:
  SolveReport report_;
};

/// Solves a * x = b for vectors of the matrix's type, which may be any views and may overlap. Vectors and
/// scalars stay on the device, and the call waits for the result. Without convergence, `x` is the last
/// iterate.
TROIKA_API SolveReport solve(const Queue& queue, const SparseMatrix& a, const Array& b, const Array& x,
                             const SolveOptions& options = {});

struct SolverChoice {
  SolveMethod method = SolveMethod::bicgstab;
  Preconditioning preconditioning = Preconditioning::none;
};

/// cg for a symmetric matrix with a positive diagonal, else bicgstab; with jacobi unless the diagonal has a
/// zero. The host looks, and waits for the queue.
[[nodiscard]] TROIKA_API SolverChoice choose_solver(const Queue& queue, const SparseMatrix& matrix);

}  // namespace troika
