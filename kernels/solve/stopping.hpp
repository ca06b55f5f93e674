// When a solver stops, by its true residual at each start. It is a header so that troika::mpi can share it.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "troika/solve.hpp"

namespace troika::kernels {

/// How the iterations since the last start went.
struct Restart {
  std::int64_t iterations = 0;
  bool broke_down = false;
};

/// A scale whose inverse the type holds too.
[[nodiscard]] inline double power_of_two_near(double value, Type type) {
  const int reach = type == Type::f64 ? 1000 : 120;
  return std::ldexp(1.0, std::clamp(std::ilogb(value), -reach, reach));
}

class Stopping {
 public:
  Stopping(const SolveOptions& options, Type type, std::int64_t rows)
      : tolerance_{options.tolerance.value_or(type == Type::f64 ? 1e-8 : 1e-5)},
        limit_{options.max_iterations.value_or(100 * rows)} {
    if (!(tolerance_ >= 0))
      throw Error{ErrorCode::invalid_argument,
                  fmt::format("solve: the tolerance is {}, but must be 0 or more", tolerance_)};
    if (limit_ < 0)
      throw Error{ErrorCode::invalid_argument,
                  fmt::format("solve: the most iterations are {}, but must be 0 or more", limit_)};
  }

  [[nodiscard]] double tolerance() const { return tolerance_; }
  [[nodiscard]] std::int64_t limit() const { return limit_; }

  /// Puts the residual in the report, and returns whether that is final.
  bool judge(SolveReport& report, double residual, Restart last) {
    // With no tolerance, the caller wants the iterations whatever they gain.
    const bool counts = residual < real_gain * best_ || (tolerance_ == 0 && last.iterations > 0);
    vain_restarts_ = counts ? 0 : vain_restarts_ + 1;
    best_ = std::min(best_, residual);
    report.residual = residual;
    if (!std::isfinite(residual)) {
      report.stop = SolveStop::not_finite;
    } else if (residual <= tolerance_) {
      report.stop = SolveStop::converged;
    } else if (report.iterations >= limit_) {
      report.stop = SolveStop::iteration_limit;
    } else {
      report.stop = last.broke_down ? SolveStop::breakdown : SolveStop::stagnated;
      return vain_restarts_ > most_vain_restarts;
    }
    return true;
  }

  void throw_unless_converged(const SolveReport& report, const SolveOptions& options) const {
    if (report.stop == SolveStop::converged || !options.must_converge) return;
    throw SolveError{
        fmt::format(
            "solve: {} did not converge: after {} iteration(s) the residual is {:.2g}, not {:g}, and {}",
            name_of(options.method), report.iterations, report.residual, tolerance_, cause_of(report.stop)),
        report};
  }

 private:
  /// Restarts in a row that may bring no real gain on the best residual.
  static constexpr int most_vain_restarts = 10;
  static constexpr double real_gain = 0.9;

  static std::string_view cause_of(SolveStop stop) {
    switch (stop) {
      case SolveStop::iteration_limit: return "that is the limit; allow more, or try another preconditioner";
      case SolveStop::breakdown:
        return "it broke down at every restart; try another method or preconditioner";
      case SolveStop::stagnated: return "rounding keeps it there; loosen the tolerance";
      default: return "the data holds a NaN or an infinity, or the iteration diverged";
    }
  }

  double tolerance_;
  std::int64_t limit_;
  double best_ = INFINITY;
  int vain_restarts_ = 0;
};

}  // namespace troika::kernels
