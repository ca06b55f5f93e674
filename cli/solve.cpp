#include "troika/solve.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cmath>

#include "cli/choice.hpp"
#include "cli/output.hpp"
#include "cli/sparse_input.hpp"
#include "cli/words.hpp"

namespace troika::cli {
namespace {

/// Shows the iterations on a terminal's last line, a few times a second, and clears it at the end.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { show_on_terminal(""); }

  void show(std::int64_t iterations, double residual) {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_) return;
    next_ = now + std::chrono::milliseconds{100};
    show_on_terminal(fmt::format("iteration {}, residual {:.2e}", iterations, residual));
  }

 private:
  std::chrono::steady_clock::time_point next_;
};

SolveReport solve_with_progress(const Queue& queue, const SparseMatrix& a, const Array& b, const Array& x,
                                SolveOptions options) {
  ProgressLine line;
  options.on_progress = [&](std::int64_t iterations, double residual) { line.show(iterations, residual); };
  return solve(queue, a, b, x, options);
}

/// For choosing a device. A grid's problem takes a few times its side.
std::int64_t likely_iterations(const SolveOptions& options, std::int64_t rows) {
  return std::min(options.max_iterations.value_or(INT64_MAX), std::int64_t{2} * std::lround(std::sqrt(rows)));
}

}  // namespace

void run_solve(const SolveArguments& arguments) {
  SolveOptions options{.reproducible = arguments.reproducible};
  if (!arguments.tolerance.empty())
    options.tolerance = parse_number<double>("--tolerance", arguments.tolerance);
  if (!arguments.max_iterations.empty())
    options.max_iterations = parse_number<std::int64_t>("--max-iterations", arguments.max_iterations);
  SolverChoice asked;
  if (!arguments.method.empty()) asked.method = parse_solve_method(arguments.method);
  if (!arguments.preconditioner.empty())
    asked.preconditioning = parse_preconditioning(arguments.preconditioner);

  const NamedMatrix a = read_sparse(arguments, arguments.matrix);
  const Shape& shape = a.entries.shape;
  if (shape[0] != shape[1])
    refuse(fmt::format("'{}' has shape {}, but must be square", a.path, to_string(shape)));
  NamedArray b = read_array(arguments, arguments.vectors);
  const Type type = sparse_type(arguments, a, b, shape[0]);
  check_result(arguments, type, b.array.shape());

  const std::int64_t iterations = std::max<std::int64_t>(likely_iterations(options, shape[0]), 1);
  const Queue queue{open_for(arguments, solve_work(type, shape, a.entries.values.size(), asked, iterations))};
  const SparseMatrix matrix = upload_sparse(queue, a.entries, type);
  const SolverChoice suited = choose_solver(queue, matrix);
  options.method = arguments.method.empty() ? suited.method : asked.method;
  options.preconditioner.emplace(
      queue, matrix, arguments.preconditioner.empty() ? suited.preconditioning : asked.preconditioning);
  if (options.method == SolveMethod::cg && suited.method != SolveMethod::cg) {
    note(fmt::format("'{}' is not symmetric with a positive diagonal, so cg may not converge", a.path));
  }

  const Array sides = upload(queue, b.array, type);
  const Array x{queue.device(), type, sides.shape()};
  for (std::int64_t side = 0; side < (x.rank() == 2 ? x.shape()[1] : 1); ++side) {
    const auto column = [&](const Array& array) {
      return array.rank() == 2 ? array.selected(1, side) : array;
    };
    const SolveReport report = solve_with_progress(queue, matrix, column(sides), column(x), options);
    note(
        fmt::format("{} with preconditioner {} converged on {} in {} iteration(s) and {} restart(s), to a "
                    "residual of {:.2g}",
                    name_of(options.method), name_of(options.preconditioner->kind()),
                    queue.device().info().id, report.iterations, report.restarts, report.residual));
  }
  deliver(arguments, queue, x);
}

}  // namespace troika::cli
