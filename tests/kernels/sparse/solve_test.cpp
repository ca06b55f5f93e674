#include <cmath>

#include "tests/kernels/sparse/fixture.hpp"
#include "tests/reproducible/fixture.hpp"

namespace troika::test {
namespace {

using enum Preconditioning;
using enum SolveMethod;

class Solve : public DeviceTest {
 protected:
  struct Outcome {
    SolveReport report;
    Doubles x;
  };

  Outcome run(const Sparse& matrix, const Doubles& b, SolveOptions options, Preconditioning kind = none,
              Type type = Type::f64) const {
    const SparseMatrix a = upload_sparse(queue(), matrix, type);
    const Placed x{queue(), type, {b.size()}, {.offset = 1, .gaps = {1}}};
    options.preconditioner.emplace(queue(), a, kind);
    const SolveReport report =
        solve(queue(), a, Placed{queue(), type, {b.size()}, as_long(b), {.flipped = 1}}, x, options);
    return {report, as_doubles(x.read())};
  }

  /// The report that the error carries.
  SolveReport failure_of(std::string_view words, const std::function<void()>& call) const {
    try {
      call();
      ADD_FAILURE() << "nothing was thrown";
    } catch (const SolveError& error) {
      EXPECT_EQ(error.code(), ErrorCode::no_convergence);
      EXPECT_NE(std::string_view{error.what()}.find(words), std::string_view::npos) << error.what();
      return error.report();
    }
    return {};
  }
};
TROIKA_ON_EVERY_DEVICE(Solve);

TEST_P(Solve, EveryMethodReachesItsTolerance) {
  for (const SolveMethod method : {cg, bicgstab}) {
    const Sparse matrix = reference::grid(3, 17, method == cg ? 0 : 0.5);
    const Doubles b = random_doubles(matrix.width, 1);
    for (const Type type : {Type::f64, Type::f32}) {
      std::vector<std::int64_t> iterations;
      for (const Preconditioning kind : {none, jacobi, method == cg ? ic0 : ilu0}) {
        SCOPED_TRACE(testing::Message{} << name_of(method) << ' ' << name_of(kind) << ' ' << name_of(type));
        const auto [report, x] = run(matrix, b, {.method = method}, kind, type);
        const double tolerance = type == Type::f64 ? 1e-8 : 1e-5;
        EXPECT_EQ(report.stop, SolveStop::converged);
        EXPECT_LE(report.residual, tolerance);
        EXPECT_NEAR(report.residual, matrix.residual(b, x), tolerance / 20);
        iterations.push_back(report.iterations);
      }
      EXPECT_LT(iterations[2], iterations[0] / 2);
    }
  }
}

TEST_P(Solve, FactorsWithNothingToDropAreExact) {
  const Sparse band = reference::grid(1, 3000, 0.25);
  const Sparse dense = from_rows({{4, 1, 2, 0.5}, {1, 5, 1, 1}, {2, 1, 6, -1}, {0.5, 1, -1, 3}});
  for (const auto& [matrix, kind] : {std::pair{band, ilu0},
                                     {dense, ilu0},
                                     {dense, ic0},
                                     {from_rows({{2, 0}, {0, -4}}), jacobi},
                                     {from_rows({{1}}), none}}) {
    const Doubles b = random_doubles(matrix.width, 1);
    const Array x = upload_reals(queue(), b);
    precondition(queue(), Preconditioner{queue(), upload_sparse(queue(), matrix), kind}, x, x);
    EXPECT_LT(matrix.residual(b, queue().download<double>(x)), 1e-12) << name_of(kind);
    EXPECT_EQ(run(matrix, b, {}, kind).report.iterations, 1) << name_of(kind);
  }
}

TEST_P(Solve, AZeroRightHandSideNeedsNoIteration) {
  const auto [report, x] = run(from_rows({{2}}), {0}, {.method = cg});
  EXPECT_EQ(x, Doubles{0});
  EXPECT_EQ(report.stop, SolveStop::converged);
  EXPECT_EQ(report.iterations, 0);
  EXPECT_EQ(report.residual, 0);
}

TEST_P(Solve, StartsFromAGuessAndMayOverwriteB) {
  const Sparse matrix = reference::grid(2, 20);
  const SparseMatrix a = upload_sparse(queue(), matrix);
  const Doubles values = random_doubles(matrix.width, 1);
  const Array x = upload_reals(queue(), values);
  const std::int64_t afresh = solve(queue(), a, x, x, {.method = cg, .tolerance = 1e-6}).iterations;
  const Array b = upload_reals(queue(), values);
  EXPECT_EQ(solve(queue(), a, b, x, {.method = cg, .tolerance = 1e-6, .has_guess = true}).iterations, 0);
  EXPECT_LT(solve(queue(), a, b, x, {.method = cg, .has_guess = true}).iterations, afresh / 2);
  EXPECT_LT(matrix.residual(values, queue().download<double>(x)), 1.01e-8);
}

TEST_P(Solve, TheScaleOfBChangesNothing) {
  const Sparse matrix = reference::grid(2, 10);
  Doubles b = random_doubles(matrix.width, 1);
  const Outcome plain = run(matrix, b, {.method = cg}, none, Type::f32);
  for (const int shift : {100, -180}) {  // Their squares are beyond f32.
    for (double& value : b) value = std::ldexp(value, shift);
    const Outcome scaled = run(matrix, b, {.method = cg}, none, Type::f32);
    EXPECT_EQ(scaled.report.iterations, plain.report.iterations);
    EXPECT_EQ(scaled.x[7], std::ldexp(plain.x[7], shift > 0 ? 100 : -80));
  }
}

TEST_P(Solve, BicgstabRestartsOnABreakdown) {
  // The first residual is orthogonal to its own product.
  const Sparse matrix = from_rows({{0, 1, 0}, {0, 0, 1}, {1, 0, 2}});
  const auto [report, x] = run(matrix, {1, 0, 0}, {});
  EXPECT_GT(report.restarts, 0);
  EXPECT_LT(matrix.residual(Doubles{1, 0, 0}, x), 1.01e-8);
}

TEST_P(Solve, NoConvergenceIsAnErrorWithItsCause) {
  const Sparse matrix = reference::grid(2, 30);
  const Doubles b = random_doubles(matrix.width, 1);
  const SolveReport limited = failure_of("cg did not converge: after 7 iteration(s)",
                                         [&] { run(matrix, b, {.method = cg, .max_iterations = 7}); });
  EXPECT_EQ(limited.stop, SolveStop::iteration_limit);
  const Outcome allowed = run(matrix, b, {.method = cg, .max_iterations = 7, .must_converge = false});
  EXPECT_EQ(allowed.report.residual, limited.residual);
  EXPECT_NEAR(matrix.residual(b, allowed.x), limited.residual, 1e-12);

  EXPECT_EQ(failure_of("loosen the tolerance",
                       [&] { run(matrix, b, {.method = cg, .tolerance = 1e-12}, none, Type::f32); })
                .stop,
            SolveStop::stagnated);
  EXPECT_EQ(failure_of("broke down", [&] { run(from_rows({{1, 0}, {0, 0}}), {0, 1}, {}); }).stop,
            SolveStop::breakdown);
  for (const SolveMethod method : {cg, bicgstab}) {
    EXPECT_EQ(failure_of("NaN", [&] { run(from_rows({{1, 0}, {0, 1}}), {NAN, 1}, {.method = method}); }).stop,
              SolveStop::not_finite);
    EXPECT_EQ(failure_of("NaN", [&] { run(from_rows({{1, 0}, {0, NAN}}), {1, 1}, {.method = method}); }).stop,
              SolveStop::not_finite);
  }
}

TEST_P(Solve, ReportsProgressAndCanBeStopped) {
  const Sparse matrix = reference::grid(2, 30);
  const Doubles b = random_doubles(matrix.width, 1);
  std::vector<std::pair<std::int64_t, double>> seen;
  const SolveReport report =
      run(matrix, b,
          {.method = cg,
           .on_progress = [&](std::int64_t iterations,
                              double residual) { seen.emplace_back(iterations, residual); }})
          .report;
  ASSERT_GT(seen.size(), 3);
  EXPECT_EQ(seen.back().first, report.iterations);
  EXPECT_NEAR(seen.back().second, report.residual, 1e-12);

  const Array x = upload_reals(queue(), b);
  EXPECT_THROW(solve(queue(), upload_sparse(queue(), matrix), x, x,
                     {.on_progress = [](std::int64_t, double) { throw std::range_error{"enough"}; }}),
               std::range_error);
  EXPECT_EQ(queue().download<double>(x), b);
}

TEST_P(Solve, ABadPivotNamesItsRow) {
  const auto making = [&](const std::vector<Doubles>& rows, Preconditioning kind) {
    return [=, this] { return Preconditioner{queue(), upload_sparse(queue(), from_rows(rows)), kind}; };
  };
  EXPECT_TRUE(refuses("ilu0: the pivot of row 1 (counted from 1) is zero", making({{0, 1}, {1, 0}}, ilu0)));
  EXPECT_TRUE(refuses("ilu0: the pivot of row 2 ", making({{1, 1, 0}, {1, 1, 1}, {0, 1, 1}}, ilu0)));
  EXPECT_TRUE(
      refuses("ilu0: the pivot of row 2 (counted from 1) is -inf", making({{1e-300, 1e300}, {1, 1}}, ilu0)));
  EXPECT_TRUE(refuses("ic0: the pivot of row 2 (counted from 1) is -3", making({{1, 2}, {2, 1}}, ic0)));
  EXPECT_TRUE(refuses("jacobi: the pivot of row 2 ", making({{1, 2}, {2, 0}}, jacobi)));
}

TEST_P(Solve, ChoosesBySymmetryAndDiagonal) {
  const auto choice_for = [&](const Sparse& matrix) {
    const SolverChoice choice = choose_solver(queue(), upload_sparse(queue(), matrix));
    return std::pair{choice.method, choice.preconditioning};
  };
  EXPECT_EQ(choice_for(from_rows({{2, 1}, {1, 2}})), std::pair(cg, jacobi));
  EXPECT_EQ(choice_for({2, {0, 2, 3}, {0, 1, 1}, {2, 0, 2}}), std::pair(cg, jacobi));
  EXPECT_EQ(choice_for(from_rows({{2, 1}, {1, -2}})), std::pair(bicgstab, jacobi));
  EXPECT_EQ(choice_for(from_rows({{2, 1}, {3, 2}})), std::pair(bicgstab, jacobi));
  EXPECT_EQ(choice_for(from_rows({{2, 1}, {1, 0}})), std::pair(bicgstab, none));
}

TEST_P(Solve, RefusesInWords) {
  const SparseMatrix a = upload_sparse(queue(), from_rows({{1}}));
  const Array x = upload_reals(queue(), {1});
  const Preconditioner other{queue(), upload_sparse(queue(), reference::grid(1, 2)), jacobi};
  EXPECT_TRUE(refuses("must be square",
                      [&] { return solve(queue(), upload_sparse(queue(), from_rows({{1, 2}})), x, x); }));
  EXPECT_TRUE(refuses("b has shape (1, 1)", [&] { return solve(queue(), a, x.reshaped({1, 1}), x); }));
  EXPECT_TRUE(refuses("the tolerance is nan", [&] { return solve(queue(), a, x, x, {.tolerance = NAN}); }));
  EXPECT_TRUE(
      refuses("the most iterations are -1", [&] { return solve(queue(), a, x, x, {.max_iterations = -1}); }));
  EXPECT_TRUE(refuses("the preconditioner is for 2 rows of f64",
                      [&] { return solve(queue(), a, x, x, {.preconditioner = other}); }));
  EXPECT_TRUE(
      refuses("no method 'gmres'; choose from cg, bicgstab", [] { return parse_solve_method("gmres"); }));
  EXPECT_TRUE(refuses("cannot be recorded",
                      [&] { return Graph{device(), [&](const Queue& on) { solve(on, a, x, x); }}; }));
}

/// The order that the manual promises: 256 interleaved chains, which are then folded in halves.
template <typename Real>
Real fold(std::span<const Real> terms) {
  std::array<Real, 256> lanes{};
  for (std::size_t i = 0; i < terms.size(); ++i) lanes[i % 256] += terms[i];
  for (int half = 128; half > 0; half /= 2) {
    for (int i = 0; i < half; ++i) lanes[i] += lanes[i + half];
  }
  return lanes[0];
}

template <typename Real>
Real dot_in_order(const std::vector<Real>& a, const std::vector<Real>& b) {
  std::vector<Real> terms(a.size());
  std::ranges::transform(a, b, terms.begin(), std::multiplies{});
  std::vector<Real> chunks;
  for (std::size_t at = 0; at < terms.size(); at += 2048)
    chunks.push_back(
        fold<Real>(std::span{terms}.subspan(at, std::min<std::size_t>(terms.size() - at, 2048))));
  return fold<Real>(chunks);
}

/// With the diagonal as the preconditioner, for short rows.
template <typename Real>
std::vector<Real> iterate_in_order(const Sparse& matrix, const Doubles& b, SolveMethod method,
                                   int iterations) {
  using Vector = std::vector<Real>;
  const auto each = [&](const auto& element) {
    Vector result(b.size());
    for (std::size_t i = 0; i < b.size(); ++i) result[i] = element(i);
    return result;
  };
  const auto times = [&](const Vector& u) {
    return each([&](std::size_t row) {
      Real sum = 0;
      for (std::int32_t entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry)
        sum += static_cast<Real>(matrix.values[entry]) * u[matrix.columns[entry]];
      return sum;
    });
  };
  const auto scaled = [&](const Vector& u) {
    return each([&](std::size_t i) { return static_cast<Real>(1 / matrix.values[0]) * u[i]; });
  };
  const auto plus = [&](const Vector& u, Real factor, const Vector& w) {
    return each([&](std::size_t i) { return u[i] + factor * w[i]; });
  };
  const Vector shadow(b.begin(), b.end());
  Vector x(b.size());
  Vector r = shadow;
  Vector p = method == cg ? scaled(r) : r;
  Real rho = dot_in_order(p, r);
  for (int iteration = 0; iteration < iterations; ++iteration) {
    const Vector y = method == cg ? p : scaled(p);
    const Vector v = times(y);
    const Real alpha = rho / dot_in_order(method == cg ? p : shadow, v);
    x = plus(x, alpha, y);
    r = plus(r, -alpha, v);
    const Vector z = scaled(r);
    const Real last = rho;
    if (method == cg) {
      rho = dot_in_order(r, z);
      p = plus(z, rho / last, p);
      continue;
    }
    const Vector t = times(z);
    const Real omega = dot_in_order(r, t) / dot_in_order(t, t);
    x = plus(x, omega, z);
    r = plus(r, -omega, t);
    rho = dot_in_order(r, shadow);
    p = plus(r, rho / last * (alpha / omega), plus(p, -omega, v));
  }
  return x;
}

class ReproducibleSolve : public ReproducibleTest {
 protected:
  template <typename Real>
  void expect_order_kept(const Sparse& matrix, SolveMethod method, int iterations) const {
    const Doubles b = random_doubles(matrix.width, 1);
    const std::vector<Real> expected = iterate_in_order<Real>(matrix, b, method, iterations);
    for_each_setting([&](const Queue& on) {
      const SparseMatrix a = upload_sparse(on, matrix, type_of<Real>);
      const Array sides = upload_reals(on, b, type_of<Real>);
      const Placed x{on, type_of<Real>, {matrix.width}};
      const auto call = [&] {
        solve(on, a, sides, x,
              {.method = method,
               .preconditioner = Preconditioner{on, a, jacobi},
               .max_iterations = iterations,
               .must_converge = false,
               .reproducible = true});
      };
      iterations > 1 ? for_each_host_mode(call) : call();
      EXPECT_TRUE(has_bits(x, expected)) << name_of(method);
    });
  }
};
TROIKA_ON_EVERY_DEVICE(ReproducibleSolve);

TEST_P(ReproducibleSolve, KeepsTheStatedOrder) {
  for (const SolveMethod method : {cg, bicgstab}) {
    expect_order_kept<float>(reference::grid(3, 17), method, 9);
    expect_order_kept<double>(reference::grid(3, 17), method, 9);
  }
}

TEST_P(ReproducibleSolve, KeepsItInLargeVectors) {
  expect_order_kept<float>(reference::grid(1, 257 * 2048 + 1), cg, 1);
}

}  // namespace
}  // namespace troika::test
