#include <cmath>

#include "reference/formats.hpp"
#include "tests/kernels/sparse/fixture.hpp"
#include "tests/reproducible/fixture.hpp"
#include "tests/support/random_views.hpp"

namespace troika::test {
namespace {

/// With a diagonal that outweighs the rest of its row, so that no solution grows.
Sparse dominant(const Sparse& matrix) {
  Sparse result{matrix.width};
  for (std::int32_t row = 0; row < matrix.height(); ++row) {
    const double scale =
        1.0 / std::bit_ceil(static_cast<unsigned>(matrix.offsets[row + 1] - matrix.offsets[row]));
    bool has_diagonal = false;
    for (std::int32_t entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
      if (matrix.columns[entry] >= row && !std::exchange(has_diagonal, true)) result.add(row, 3);
      if (matrix.columns[entry] != row) result.add(matrix.columns[entry], matrix.values[entry] * scale);
    }
    if (!has_diagonal) result.add(row, 3);
    result.end_row();
  }
  return result;
}

/// The order that the manual promises.
template <typename Real>
std::vector<Real> substitute(const Sparse& triangle, bool upper, const Doubles& b) {
  std::vector<Real> x(b.begin(), b.end());
  for (std::int32_t step = 0; step < triangle.height(); ++step) {
    const std::int32_t row = upper ? triangle.height() - 1 - step : step;
    Real pivot = 0;
    for (std::int32_t entry = triangle.offsets[row]; entry < triangle.offsets[row + 1]; ++entry) {
      const auto value = static_cast<Real>(triangle.values[entry]);
      if (triangle.columns[entry] == row) pivot = value;
      if (triangle.columns[entry] != row) x[row] -= value * x[triangle.columns[entry]];
    }
    x[row] /= pivot;
  }
  return x;
}

class Triangular : public DeviceTest {
 protected:
  template <typename Real>
  void expect_right(const Sparse& matrix, const TriangularOptions& options, RandomViews& random) const {
    const Sparse triangle = reference::triangle(matrix, options.upper, options.unit_diagonal);
    const Doubles values = random_doubles(matrix.width, 5);
    const Placed b{queue(), type_of<Real>, {matrix.width}, as_long(values), random.arrangement(1, false)};
    const Placed x{queue(), type_of<Real>, {matrix.width}, random.arrangement(1, false)};
    const TriangularPlan plan{queue(), upload_sparse(queue(), matrix, type_of<Real>), options};
    solve_triangular(queue(), plan, b, x);
    EXPECT_LT(triangle.residual(values, as_doubles(x.read())), 8 * reference::roundoff_of(type_of<Real>));
    if (!device().info().has_exact_division) return;
    EXPECT_TRUE(has_bits(x, substitute<Real>(triangle, options.upper, values)));
    solve_triangular(queue(), plan, b, b);
    EXPECT_TRUE(b.read() == x.read());
  }

  std::size_t commands_of(const Sparse& matrix) const {
    const TriangularPlan plan{queue(), upload_sparse(queue(), matrix)};
    const Array x{device(), Type::f64, {matrix.width}};
    return Graph{device(), [&](const Queue& on) { solve_triangular(on, plan, x, x); }}.size();
  }
};
TROIKA_ON_EVERY_DEVICE(Triangular);

TEST_P(Triangular, SolvesEveryShapeOfLevels) {
  RandomViews random{1};
  std::vector<int> skewed(9000, 3);
  skewed[1] = skewed[8990] = 5000;
  // One level; one row a level; levels that widen and narrow; a few wide ones and then thin ones; dense.
  for (const Sparse& matrix :
       {with_lengths(5000, std::vector(5000, 0)), reference::grid(1, 3000), reference::grid(3, 30, 0.5),
        with_lengths(9000, skewed), with_lengths(70, std::vector(70, 70)), with_lengths(1, {1})}) {
    SCOPED_TRACE(matrix.width);
    for (const bool upper : {false, true}) {
      expect_right<double>(dominant(matrix), {.upper = upper, .unit_diagonal = !upper}, random);
      expect_right<float>(dominant(matrix), {.upper = upper, .unit_diagonal = upper}, random);
    }
  }
}

TEST_P(Triangular, ThinLevelsShareALaunch) {
  EXPECT_EQ(TriangularPlan(queue(), upload_sparse(queue(), reference::grid(3, 10))).levels(), 28);
  EXPECT_EQ(TriangularPlan(queue(), upload_sparse(queue(), with_lengths(0, {}))).levels(), 0);
  EXPECT_LE(commands_of(reference::grid(1, 10000)), 2);
  EXPECT_LE(commands_of(reference::grid(2, 100)), 2);
}

TEST_P(Triangular, SolvesSeveralVectorsThatOverlap) {
  const TriangularPlan plan{queue(), upload_sparse(queue(), from_rows({{2, 9}, {1, 4}}))};
  const Array b = queue().upload(Doubles{2, 4, 5, 10}, {2, 2});
  solve_triangular(queue(), plan, b, b.transposed());
  EXPECT_EQ(queue().download<double>(b), (Doubles{1, 1, 2, 2}));
}

TEST_P(Triangular, ANanOfAnyBitsIsPassedOn) {
  const Placed b{queue(), Type::f64, {100}};  // Every bit is set.
  const Placed x{queue(), Type::f64, {100}, Numbers(100)};
  solve_triangular(
      queue(),
      TriangularPlan{queue(), upload_sparse(queue(), reference::grid(1, 100)), {.unit_diagonal = true}}, b,
      x);
  EXPECT_TRUE(std::ranges::all_of(x.read(), [](long double value) { return std::isnan(value); }));
}

TEST_P(Triangular, RefusesInWords) {
  const SparseMatrix singular = upload_sparse(queue(), from_rows({{1, 0}, {1, 0}}));
  EXPECT_TRUE(refuses("the pivot of row 2 (counted from 1) is zero",
                      [&] { return TriangularPlan{queue(), singular}; }));
  EXPECT_TRUE(refuses("must be square",
                      [&] { return TriangularPlan{queue(), upload_sparse(queue(), from_rows({{1, 2}}))}; }));
  const TriangularPlan plan{queue(), singular, {.unit_diagonal = true}};
  const Array x{device(), Type::f64, {3}};
  EXPECT_TRUE(refuses("b has shape (3,), but the matrix needs a vector of 2",
                      [&] { solve_triangular(queue(), plan, x, x); }));
}

}  // namespace
}  // namespace troika::test
