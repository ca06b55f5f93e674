// CG and BiCGStab as lists of launches, written once for all backends.
#pragma once

#include <optional>
#include <string_view>

#include "kernels/solve/preconditioner.hpp"

namespace troika::kernels {

[[nodiscard]] Kernel solver_kernel(const Device& device, std::string_view name, Type type);

/// A solve's vectors and scalars on the device. Only `status` and `residual_squares` wait.
class Iteration {
 public:
  /// `preconditioner` may be null. It and the matrix outlive this.
  Iteration(const Queue& queue, const SparseMatrix& a, SolveMethod method,
            const detail::PreconditionerState* preconditioner);

  [[nodiscard]] const Array& x() const { return x_; }
  [[nodiscard]] const Array& r() const { return r_; }

  /// Starts afresh from the residual in r(), divided by `unscale`, until its squares add up to `target`.
  /// BiCGStab's shadow is that residual, or else random numbers from `shadow_seed`.
  void start(double unscale, double target, std::optional<std::uint64_t> shadow_seed) const;
  /// Queues one iteration on `queue`, which may be recording.
  void step(const Queue& queue) const;

  struct Status {
    bool is_stopped = false;
    bool broke_down = false;
    std::int64_t iterations = 0;  ///< Since the start.
  };
  [[nodiscard]] Status status() const;
  [[nodiscard]] double residual_squares() const;

 private:
  /// A vector of the matrix's size, whose buffer is padded with zeros.
  [[nodiscard]] Array vector_if(bool is_needed) const;
  [[nodiscard]] bool has_diagonal() const {
    return preconditioner_ != nullptr && preconditioner_->reciprocals;
  }
  [[nodiscard]] bool has_factors() const { return preconditioner_ != nullptr && preconditioner_->lower; }
  /// `input`, or `output` once it is preconditioned. For the diagonal, the kernel before has done that.
  const Array& preconditioned(const Queue& queue, const Array& input, const Array& output) const;

  template <typename... Args>
  void launch(const Queue& queue, std::string_view name, const Args&... arguments) const;
  void find_dots(const Queue& queue, const Array& u, const Array& w) const;
  void advance(const Queue& queue, const Array& u, const Array& w, bool with_shadow) const;
  void direct(const Queue& queue, const Array& u) const;
  void decide(const Queue& queue, int after) const;

  Queue queue_;
  const SparseMatrix* a_;
  bool is_cg_;
  const detail::PreconditionerState* preconditioner_;
  std::int64_t chunks_;
  Array scalars_, counters_, dots_;
  /// v is a * p, and t is a * r. y and z are p and r, preconditioned.
  Array x_, r_, p_, v_, t_, shadow_, diagonal_, y_, z_;
};

}  // namespace troika::kernels
