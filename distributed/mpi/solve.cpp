// Conjugate gradients over bands of rows. Every decision follows from sums over all ranks, so they take it
// together. As on one device, the method restarts from the true residual until that is small too.
#include <bit>
#include <cmath>

#include "distributed/mpi/row_matrix.hpp"
#include "kernels/solve/stopping.hpp"
#include "troika/copy.hpp"
#include "troika/elementwise.hpp"

namespace troika::mpi {
namespace {

using detail::RowMatrixState;

class Cg {
 public:
  Cg(const State& state, const RowMatrixState& a, const Array& b, const SolveOptions& options)
      : state_{state},
        queue_{state.queue},
        a_{a},
        b_{b},
        options_{options},
        stopping_{options, b.type(), a.rows},
        x_{vector()},
        r_{vector()},
        p_{vector()},
        v_{vector()},
        z_{options.preconditioner ? vector() : r_},
        dots_{queue_.device(), b.type(), {2}} {}

  [[nodiscard]] const kernels::Stopping& stopping() const { return stopping_; }

  SolveReport run(const Array& x) {
    const double b_norm = norm_of(b_);
    options_.has_guess&& b_norm != 0 ? copy(queue_, x, x_) : fill(queue_, 0, x_);
    kernels::Restart last;
    for (int starts = 0; b_norm != 0; ++starts) {
      a_.multiply(state_, x_, r_);
      subtract(queue_, b_, r_, r_);
      const double norm = norm_of(r_);
      if (stopping_.judge(report_, norm / b_norm, last)) break;
      report_.restarts = starts;
      last = iterate(norm, b_norm);
      report_.iterations += last.iterations;
    }
    copy(queue_, x_, x);
    queue_.finish();
    return report_;
  }

 private:
  [[nodiscard]] Array vector() const { return {queue_.device(), b_.type(), b_.shape()}; }

  [[nodiscard]] std::array<double, 2> own_dots() const {
    if (dots_.type() == Type::f64) {
      const std::vector<double> dots = queue_.download<double>(dots_);
      return {dots[0], dots[1]};
    }
    const std::vector<float> dots = queue_.download<float>(dots_);
    return {dots[0], dots[1]};
  }

  /// In the order of the ranks, since an all-reduce need not give each the same bits.
  [[nodiscard]] std::vector<double> of_all_ranks() const {
    const std::array<double, 2> own = own_dots();
    std::vector<double> all(own.size() * state_.size);
    require(MPI_Allgather(own.data(), 2, MPI_DOUBLE, all.data(), 2, MPI_DOUBLE, state_.all));
    return all;
  }

  [[nodiscard]] std::array<double, 2> totals() const {
    const std::vector<double> all = of_all_ranks();
    std::array<double, 2> sums{};
    for (std::size_t i = 0; i < all.size(); ++i) sums[i % 2] += all[i];
    return sums;
  }

  [[nodiscard]] double norm_of(const Array& vector) const {
    fill(queue_, 0, dots_);
    reduce(queue_, vector, dots_.selected(0, 0), {.op = ReduceOp::norm});
    double norm = 0;
    for (const double part : of_all_ranks()) norm = std::hypot(norm, part);
    return norm;
  }

  /// r . z and r . r
  [[nodiscard]] std::array<double, 2> precondition_residual() const {
    if (options_.preconditioner) {
      precondition(queue_, *options_.preconditioner, r_, z_);
      dot(queue_, r_, z_, dots_.selected(0, 0));
    }
    dot(queue_, r_, r_, dots_.selected(0, 1));
    const std::array<double, 2> sums = totals();
    return {sums[options_.preconditioner ? 0 : 1], sums[1]};
  }

  /// The residual is scaled to about 1, so that its dot products stay in range.
  kernels::Restart iterate(double norm, double b_norm) {
    const double unscale = kernels::power_of_two_near(norm, b_.type());
    multiply(queue_, r_, 1 / unscale, r_);
    double rho = precondition_residual()[0];
    copy(queue_, z_, p_);
    kernels::Restart done;
    while (report_.iterations + done.iterations < stopping_.limit()) {
      a_.multiply(state_, p_, v_);
      dot(queue_, p_, v_, dots_.selected(0, 0));
      const double alpha = rho / totals()[0];
      done.broke_down = alpha == 0 || !std::isfinite(alpha);
      if (done.broke_down) break;
      fma(queue_, -alpha, v_, r_, r_);
      fma(queue_, alpha * unscale, p_, x_, x_);
      const auto [next_rho, squares] = precondition_residual();
      const double residual = std::sqrt(squares) * (unscale / b_norm);
      ++done.iterations;
      if (options_.on_progress) options_.on_progress(report_.iterations + done.iterations, residual);
      if (!(residual > stopping_.tolerance())) break;
      fma(queue_, next_rho / std::exchange(rho, next_rho), p_, z_, p_);
    }
    return done;
  }

  const State& state_;
  const Queue& queue_;
  const RowMatrixState& a_;
  const Array& b_;
  const SolveOptions& options_;
  kernels::Stopping stopping_;
  Array x_;
  Array r_;
  Array p_;
  Array v_;
  Array z_;
  Array dots_;
  SolveReport report_;
};

}  // namespace

SolveReport solve(const Communicator& communicator, const RowMatrix& a, const Array& b, const Array& x,
                  const SolveOptions& options) {
  const auto [report, stopping] = collectively(communicator, [&](const State& state) {
    const RowMatrixState& matrix = RowMatrixState::of(a);
    matrix.check_vector(state, "mpi::solve", "b", b);
    matrix.check_vector(state, "mpi::solve", "x", x);
    if (options.method != SolveMethod::cg || options.reproducible)
      throw Error{ErrorCode::unsupported, "mpi::solve: the method must be cg, and is not reproducible"};
    Cg cg{state, matrix, b, options};
    state.require_same(
        "mpi::solve", "the tolerance or the most iterations, or in having a preconditioner",
        std::array<std::int64_t, 3>{std::bit_cast<std::int64_t>(cg.stopping().tolerance()),
                                    cg.stopping().limit(), options.preconditioner.has_value()});
    return std::pair{cg.run(x), cg.stopping()};
  });
  stopping.throw_unless_converged(report, options);
  return report;
}

}  // namespace troika::mpi
