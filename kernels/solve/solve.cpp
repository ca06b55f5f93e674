// The host's part of a solve. The device iterates until its own estimate of the residual is small, or it
// breaks down. The host then works out the true residual, and either stops or starts the device afresh from
// that.
#include "troika/solve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/solve/iteration.hpp"
#include "kernels/solve/stopping.hpp"
#include "troika/copy.hpp"
#include "troika/float_modes.hpp"
#include "troika/reduce.hpp"
#include "troika/trace.hpp"

namespace troika {
namespace kernels {
namespace {

/// The host looks after a quarter as many iterations as have run. Those past a stop change nothing.
constexpr std::int64_t least_batch = 2;
constexpr std::int64_t most_batch = 128;

class Solve {
 public:
  Solve(const Queue& queue, const SparseMatrix& a, const Array& b, const SolveOptions& options)
      : queue_{&queue},
        a_{&a},
        b_{&b},
        options_{&options},
        stopping_{options, a.type(), a.shape()[0]},
        iteration_{
            queue, a, options.method,
            options.preconditioner ? &detail::PreconditionerState::of(*options.preconditioner) : nullptr},
        b_norm_{norm_of(b)} {}

  [[nodiscard]] const Stopping& stopping() const { return stopping_; }

  SolveReport run(const Array& x) {
    if (b_norm_ != 0) {
      if (options_->has_guess) copy(*queue_, x, iteration_.x());
      iterate();
    }
    copy(*queue_, iteration_.x(), x);
    queue_->finish();
    return report_;
  }

 private:
  [[nodiscard]] double norm_of(const Array& vector) const {
    const Array norm = queue_->scratch(vector.type(), {});
    reduce(*queue_, vector, norm, {.op = ReduceOp::norm, .reproducible = options_->reproducible});
    return download_values(*queue_, norm)[0];
  }

  void iterate() {
    Iteration::Status last;
    for (int starts = 0;; ++starts) {
      copy(*queue_, *b_, iteration_.r());
      if (starts > 0 || options_->has_guess)
        spmv(*queue_, *a_, iteration_.x(), iteration_.r(), {.alpha = -1, .beta = 1});
      const double norm = starts > 0 || options_->has_guess ? norm_of(iteration_.r()) : b_norm_;
      if (stopping_.judge(report_, norm / b_norm_, {last.iterations, last.broke_down})) return;
      report_.restarts = starts;
      // After a breakdown at the very start, the same shadow would give the same again.
      last = run_from(norm, last.broke_down && last.iterations == 0 ? std::optional<std::uint64_t>{starts}
                                                                    : std::nullopt);
      report_.iterations += last.iterations;
    }
  }

  Iteration::Status run_from(double norm, std::optional<std::uint64_t> shadow_seed) {
    const double unscale = power_of_two_near(norm, a_->type());
    const double target = stopping_.tolerance() * (b_norm_ / unscale);
    iteration_.start(unscale, target * target, shadow_seed);
    if (!step_) step_.emplace(queue_->device(), [&](const Queue& recorder) { iteration_.step(recorder); });
    Iteration::Status status;
    for (std::int64_t left = stopping_.limit() - report_.iterations; left > 0 && !status.is_stopped;) {
      const std::int64_t batch = std::min(std::clamp(status.iterations / 4, least_batch, most_batch), left);
      for (std::int64_t i = 0; i < batch; ++i) queue_->replay(*step_);
      left -= batch;
      status = iteration_.status();
      if (options_->on_progress) {
        options_->on_progress(report_.iterations + status.iterations,
                              std::sqrt(iteration_.residual_squares()) * unscale / b_norm_);
      }
    }
    return status;
  }

  const Queue* queue_;
  const SparseMatrix* a_;
  const Array* b_;
  const SolveOptions* options_;
  Stopping stopping_;
  Iteration iteration_;
  double b_norm_;
  std::optional<Graph> step_;
  SolveReport report_;
};

void check_options(const Checks& check, const Queue& queue, const SparseMatrix& a,
                   const SolveOptions& options) {
  (void)name_of(options.method);
  if (options.reproducible) check.can_reproduce();
  if (!options.preconditioner) return;
  const auto& preconditioner = detail::PreconditionerState::of(*options.preconditioner);
  check_same_device(check, "the preconditioner", preconditioner.device, queue);
  if (preconditioner.type != a.type() || preconditioner.size != a.shape()[0]) {
    check.refuse(fmt::format("the preconditioner is for {} rows of {}, but the matrix has {} of {}",
                             preconditioner.size, name_of(preconditioner.type), a.shape()[0],
                             name_of(a.type())));
  }
}

}  // namespace
}  // namespace kernels

SolveReport solve(const Queue& queue, const SparseMatrix& a, const Array& b, const Array& x,
                  const SolveOptions& options) {
  const TraceRange range{queue, "solve"};
  const DefaultFloatModes modes;
  const kernels::Checks check{"solve", queue};
  kernels::check_same_device(check, "the matrix", a.device(), queue);
  kernels::check_square(check, a);
  kernels::check_vectors(check, "b", b, a.type(), a.shape()[0], false);
  kernels::check_vectors(check, "x", x, a.type(), a.shape()[0], false);
  check.writable("x", x);
  kernels::check_options(check, queue, a, options);
  if (x.size() == 0) return {};

  kernels::Solve solver{queue, a, b, options};
  const SolveReport report = solver.run(x);
  solver.stopping().throw_unless_converged(report, options);
  return report;
}

}  // namespace troika
