#include "kernels/solve/iteration.hpp"

#include <cmath>

#include "kernels/common/arithmetic.hpp"
#include "kernels/solve/job.h"
#include "troika/copy.hpp"
#include "troika/elementwise.hpp"
#include "troika/random.hpp"

namespace troika::kernels {
namespace {

/// Enough for a CPU's task to pay for itself.
constexpr std::int64_t task_chunks = 4;

}  // namespace

Iteration::Iteration(const Queue& queue, const SparseMatrix& a, SolveMethod method,
                     const detail::PreconditionerState* preconditioner)
    : queue_{queue},
      a_{&a},
      is_cg_{method == SolveMethod::cg},
      preconditioner_{preconditioner},
      chunks_{divide_up(a.shape()[0], chunk_values)},
      scalars_{queue.scratch(a.type(), {+scalar_count})},
      counters_{queue.scratch(Type::i64, {+counter_count})},
      dots_{queue.scratch(a.type(), {2, chunks_})},
      x_{vector_if(true)},
      r_{vector_if(true)},
      p_{vector_if(true)},
      v_{vector_if(true)},
      t_{vector_if(!is_cg_)},
      shadow_{vector_if(!is_cg_)},
      diagonal_{vector_if(has_diagonal())},
      y_{vector_if(!is_cg_ && (has_diagonal() || has_factors()))},
      z_{vector_if(has_diagonal() || has_factors())} {
  if (has_diagonal()) copy(queue, *preconditioner->reciprocals, diagonal_);
}

Array Iteration::vector_if(bool is_needed) const {
  const Buffer padded = queue_.scratch(is_needed ? chunks_ * chunk_values * size_of(a_->type()) : 0);
  queue_.fill(padded, 0);
  return {padded, a_->type(), {is_needed ? a_->shape()[0] : 0}};
}

template <typename... Args>
void Iteration::launch(const Queue& queue, std::string_view name, const Args&... arguments) const {
  const bool is_gpu = queue.device().info().kind == DeviceKind::gpu;
  const std::int64_t blocks = name == "solve_decide" ? 1 : is_gpu ? chunks_ : divide_up(chunks_, task_chunks);
  queue.launch(solver_kernel(queue.device(), name, a_->type()),
               {.grid = {blocks}, .block = {is_gpu ? dot_lanes : 1}}, arguments...);
}

void Iteration::find_dots(const Queue& queue, const Array& u, const Array& w) const {
  launch(queue, "solve_dots", StepJob{chunks_, 1, 1, 0, 0}, u.buffer(), w.buffer(), dots_.buffer());
}

void Iteration::advance(const Queue& queue, const Array& u, const Array& w, bool with_shadow) const {
  const StepJob job{chunks_, u.buffer() != r_.buffer(), 1, with_shadow, has_diagonal() && !with_shadow};
  launch(queue, "solve_advance", job, scalars_.buffer(), counters_.buffer(), x_.buffer(), r_.buffer(),
         u.buffer(), w.buffer(), shadow_.buffer(), diagonal_.buffer(), z_.buffer(), dots_.buffer());
}

void Iteration::direct(const Queue& queue, const Array& u) const {
  const StepJob job{chunks_, 1, !is_cg_, 0, has_diagonal() && !is_cg_};
  launch(queue, "solve_direct", job, scalars_.buffer(), p_.buffer(), u.buffer(), v_.buffer(),
         diagonal_.buffer(), y_.buffer());
}

void Iteration::decide(const Queue& queue, int after) const {
  launch(queue, "solve_decide", StepJob{chunks_, 0, 0, 0, 0}, after, dots_.buffer(), scalars_.buffer(),
         counters_.buffer());
}

const Array& Iteration::preconditioned(const Queue& queue, const Array& input, const Array& output) const {
  if (has_factors()) preconditioner_->apply(queue, input, output);
  return has_factors() || has_diagonal() ? output : input;
}

void Iteration::start(double unscale, double target, std::optional<std::uint64_t> shadow_seed) const {
  // A breakdown may have left NaNs anywhere, the padding included.
  for (const Array* zeroed : {&scalars_, &counters_, &p_, &v_, &t_, &y_, &z_})
    queue_.fill(zeroed->buffer(), 0);
  fill(queue_, unscale, scalars_.selected(0, +at_unscale));
  fill(queue_, target, scalars_.selected(0, +at_target));
  multiply(queue_, r_, 1 / unscale, r_);
  if (is_cg_) {
    if (has_diagonal()) multiply(queue_, diagonal_, r_, z_);
  } else if (shadow_seed) {
    const double reach = 1 / std::sqrt(static_cast<double>(r_.size()));
    random_uniform(queue_, shadow_, {.seed = *shadow_seed, .low = -reach, .high = reach});
  } else {
    copy(queue_, r_, shadow_);
  }
  const Array& z = is_cg_ ? preconditioned(queue_, r_, z_) : r_;
  find_dots(queue_, is_cg_ ? z : shadow_, r_);
  decide(queue_, after_start);
  direct(queue_, z);
}

void Iteration::step(const Queue& queue) const {
  const Array& y = is_cg_ ? p_ : preconditioned(queue, p_, y_);
  spmv(queue, *a_, y, v_);
  find_dots(queue, is_cg_ ? p_ : shadow_, v_);
  decide(queue, after_product);
  advance(queue, y, v_, false);
  const Array& z = preconditioned(queue, r_, z_);
  if (is_cg_) {
    if (has_factors()) find_dots(queue, z, r_);
    decide(queue, after_cg);
    return direct(queue, z);
  }
  spmv(queue, *a_, z, t_);
  find_dots(queue, r_, t_);
  decide(queue, after_half);
  advance(queue, z, t_, true);
  decide(queue, after_bicgstab);
  direct(queue, r_);
}

Iteration::Status Iteration::status() const {
  const std::vector<std::int64_t> counters = queue_.download<std::int64_t>(counters_);
  return {counters[at_stop] != stop_none, counters[at_stop] == stop_breakdown, counters[at_iterations]};
}

double Iteration::residual_squares() const { return download_values(queue_, scalars_)[at_squares]; }

}  // namespace troika::kernels
