#include "kernels/solve/preconditioner.hpp"

#include "kernels/common/staging.hpp"
#include "troika/copy.hpp"
#include "troika/elementwise.hpp"
#include "troika/float_modes.hpp"
#include "troika/trace.hpp"

namespace troika {

using detail::PreconditionerState;
using detail::TriangularState;
using kernels::HostCsr;

namespace {

Array reciprocals_of(const kernels::Checks& check, const Queue& queue, const HostCsr& matrix, Type type) {
  std::vector<double> reciprocals(matrix.height());
  for (std::int32_t row = 0; row < matrix.height(); ++row) {
    kernels::check_pivot(check, matrix.diagonal(row), type, row);
    reciprocals[row] = 1 / matrix.diagonal(row);
  }
  return kernels::upload_values(queue, reciprocals, type);
}

std::shared_ptr<const PreconditionerState> state_of(const Queue& queue, const SparseMatrix& matrix,
                                                    Preconditioning kind) {
  const DefaultFloatModes modes;
  const kernels::Checks check{name_of(kind), queue};
  const Type type = matrix.type();
  kernels::check_same_device(check, "the matrix", matrix.device(), queue);
  kernels::check_square(check, matrix);
  auto state = std::make_shared<PreconditionerState>(
      PreconditionerState{queue.device(), kind, type, matrix.shape()[0]});
  if (kind == Preconditioning::none) return state;

  HostCsr host = kernels::download_square(check, queue, matrix);
  if (kind == Preconditioning::jacobi) {
    state->reciprocals = reciprocals_of(check, queue, host, type);
  } else if (kind == Preconditioning::ic0) {
    kernels::factor_cholesky(check, host);
    state->lower = TriangularState::make(check, queue, host, type, {});
    state->upper = TriangularState::make(check, queue, kernels::transposed(host), type, {.upper = true});
  } else {
    kernels::factor_lu(check, host, type);
    state->lower = TriangularState::make(check, queue, host, type, {.unit_diagonal = true});
    state->upper = TriangularState::make(check, queue, host, type, {.upper = true});
  }
  return state;
}

HostCsr without_zeros(const HostCsr& matrix) {
  HostCsr kept{matrix.width};
  for (std::int32_t row = 0; row < matrix.height(); ++row) {
    for (std::int32_t entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
      if (matrix.values[entry] == 0) continue;
      kept.columns.push_back(matrix.columns[entry]);
      kept.values.push_back(matrix.values[entry]);
    }
    kept.offsets.push_back(static_cast<std::int32_t>(kept.columns.size()));
  }
  return kept;
}

}  // namespace

void PreconditionerState::apply(const Queue& queue, const Array& input, const Array& output) const {
  if (reciprocals) return multiply(queue, *reciprocals, input, output);
  if (!lower) return copy(queue, input, output);
  lower->solve(queue, input, output);
  upper->solve(queue, output, output);
}

Preconditioner::Preconditioner(const Queue& queue, const SparseMatrix& matrix, Preconditioning kind)
    : state_{state_of(queue, matrix, kind)} {}

Preconditioning Preconditioner::kind() const noexcept { return state_->kind; }

void precondition(const Queue& queue, const Preconditioner& preconditioner, const Array& input,
                  const Array& output) {
  const TraceRange range{queue, "precondition"};
  const kernels::Checks check{"precondition", queue};
  const PreconditionerState& state = PreconditionerState::of(preconditioner);
  kernels::check_same_device(check, "the preconditioner", state.device, queue);
  kernels::check_vectors(check, "input", input, state.type, state.size, false);
  kernels::check_vectors(check, "output", output, state.type, state.size, false);
  check.writable("output", output);
  state.apply(queue, state.lower && may_overlap(input, output) ? kernels::packed_copy(queue, input) : input,
              output);
}

SolverChoice choose_solver(const Queue& queue, const SparseMatrix& matrix) {
  const HostCsr host =
      without_zeros(kernels::download_square(kernels::Checks{"choose_solver"}, queue, matrix));
  bool is_positive = true;
  bool has_zero = false;
  for (std::int32_t row = 0; row < host.height(); ++row) {
    is_positive &= host.diagonal(row) > 0;
    has_zero |= host.diagonal(row) == 0;
  }
  return {is_positive && host == kernels::transposed(host) ? SolveMethod::cg : SolveMethod::bicgstab,
          has_zero ? Preconditioning::none : Preconditioning::jacobi};
}

}  // namespace troika
