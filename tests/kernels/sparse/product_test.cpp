#include <cmath>

#include "reference/formats.hpp"
#include "tests/kernels/sparse/fixture.hpp"
#include "tests/reproducible/fixture.hpp"
#include "tests/support/random_views.hpp"

namespace troika::test {
namespace {

/// Lengths on both sides of every limit: a row's chains, a tile's entries and rows, and a huge row's chains.
Sparse awkward_matrix() {
  std::vector<int> lengths{0,    1, 31,   32,   33, 0, 64,   65,   700,           5,
                           1023, 1, 1024, 1025, 0,  2, 2048, 2049, 1024 * 33 + 7, 3};
  lengths.insert(lengths.end(), 600, 0);
  lengths.insert(lengths.end(), 300, 4);
  lengths.insert(lengths.end(), 70, 33);
  return with_lengths(40000, lengths);
}

class Spmv : public DeviceTest {
 protected:
  /// `vectors` of 0 means one, without an axis for it.
  void expect_right(const Sparse& matrix, Type type, int vectors, RandomViews& random, double alpha = 1,
                    double beta = 0) const {
    const int rank = vectors > 0 ? 2 : 1;
    const int count = std::max(vectors, 1);
    const auto shape_of = [&](std::int64_t length) {
      return rank == 2 ? Shape{length, count} : Shape{length};
    };
    const Placed x{queue(), type, shape_of(matrix.width), random.arrangement(rank, true)};
    const Placed y{queue(), type, shape_of(matrix.height()), random.arrangement(rank, false)};
    const Doubles values = as_doubles(x.write(as_long(random_doubles(x.array().size(), 2))));
    const Doubles before = random_doubles(y.array().size(), 3);
    if (beta != 0) y.write(as_long(before));
    spmv(queue(), upload_sparse(queue(), matrix, type), x, y, {alpha, beta});

    std::vector<reference::Sum> expected;
    for (std::int64_t at = 0; at < y.array().size(); ++at) {
      const reference::Sum sum = matrix.row_times(at / count, values, count, at % count);
      expected.push_back({alpha * sum.value, std::abs(alpha) * sum.magnitude});
      expected.back().add(beta * before[at]);
    }
    EXPECT_EQ(faults_of(y, expected, {type, type, 8 * reference::roundoff_of(type)}), "")
        << to_string(x) << '\n'
        << to_string(y);
  }
};
TROIKA_ON_EVERY_DEVICE(Spmv);

TEST_P(Spmv, WritesEmptyRows) {
  const Array ones = upload_reals(queue(), {1, 1, 1});
  const Placed y{queue(), Type::f64, {3}};
  spmv(queue(), upload_sparse(queue(), from_rows({{0, 0, 0}, {0, 5, 0}, {0, 0, 0}})), ones, y);
  EXPECT_EQ(y.read(), (Numbers{0, 5, 0}));
  y.poison();
  spmv(queue(), upload_sparse(queue(), with_lengths(3, {0, 0, 0})), ones, y);
  EXPECT_EQ(y.read(), (Numbers{0, 0, 0}));
  y.poison();
  spmv(queue(), upload_sparse(queue(), with_lengths(0, {0, 0, 0})), ones.sliced(0, 0, 0), y);
  EXPECT_EQ(y.read(), (Numbers{0, 0, 0}));
  spmv(queue(), upload_sparse(queue(), with_lengths(3, {})), ones, ones.sliced(0, 0, 0));
}

TEST_P(Spmv, IdentitiesAroundEveryBlockSize) {
  for (const int power : {32, 64, 128, 256, 1024}) {
    for (const int size : {power - 1, power, power + 1}) {
      Sparse identity{size};
      for (int row = 0; row < size; ++row) {
        identity.add(row, 1);
        identity.end_row();
      }
      const Doubles x = random_doubles(size, 1);
      const Placed y{queue(), Type::f64, {size}};
      spmv(queue(), upload_sparse(queue(), identity), upload_reals(queue(), x), y);
      EXPECT_EQ(y.read(), as_long(x)) << size;
    }
  }
}

TEST_P(Spmv, TakesRowsOfEveryLength) {
  RandomViews random{1};
  for (const Type type : {Type::f32, Type::f64}) {
    for (const int vectors : {0, 2, 4, 21})
      expect_right(awkward_matrix(), type, vectors, random, 0.5, vectors == 4 ? -2 : 0);
  }
}

TEST_P(Spmv, TakesRandomMatricesAndViews) {
  RandomViews random{2};
  for (int trial = 0; trial < 60; ++trial) {
    const int width = random.one_of({1, 7, 300, 1500});
    std::vector<int> lengths(random.one_of({1, 5, 100, 700}));
    const int longest = std::min(width, random.one_of({2, 10, 80, 1500}));
    for (int& length : lengths)
      length = random.below(random.below(8) == 0 ? longest + 1 : std::min(longest, 6) + 1);
    expect_right(with_lengths(width, lengths, trial), trial % 2 == 0 ? Type::f32 : Type::f64,
                 random.one_of({0, 0, 1, 3, 4, 8, 16, 17, 36}), random, random.one_of({1.0, -3.0}),
                 random.one_of({0.0, 0.0, 0.5}));
  }
}

TEST_P(Spmv, ANanReachesOnlyTheRowsThatNameIt) {
  const Placed y{queue(), Type::f64, {2}};
  spmv(queue(), upload_sparse(queue(), from_rows({{0, 2}, {3, 0}})), upload_reals(queue(), {NAN, 1}), y);
  EXPECT_EQ(y.read()[0], 2);
  EXPECT_TRUE(std::isnan(y.read()[1]));
}

TEST_P(Spmv, MayOverwriteItsInputInAGraph) {
  const Array x = upload_reals(queue(), {1, 10});
  const Graph graph{device(), [&, a = upload_sparse(queue(), from_rows({{0, 2}, {3, 0}}))](const Queue& on) {
                      spmv(on, a, x, x, {.beta = 1});
                    }};
  queue().replay(graph);
  queue().replay(graph);
  EXPECT_EQ(queue().download<double>(x), (Doubles{47, 76}));
}

TEST_P(Spmv, RefusesInWords) {
  const SparseMatrix a = upload_sparse(queue(), with_lengths(3, {1, 1}));
  const Array x{device(), Type::f64, {3, 4}};
  const Array y{device(), Type::f64, {2, 5}};
  EXPECT_TRUE(refuses("spmv: x has shape (2, 5), but the matrix needs a vector of 3",
                      [&] { spmv(queue(), a, y, y); }));
  EXPECT_TRUE(
      refuses("y has shape (2, 5), but the result has shape (2, 4)", [&] { spmv(queue(), a, x, y); }));
  EXPECT_TRUE(refuses("alpha is complex",
                      [&] { spmv(queue(), a, x, y.sliced(1, 0, 4), {.alpha = std::complex{0.0, 1.0}}); }));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "x is f32, but the matrix is f64",
                     [&] { spmv(queue(), a, Array{device(), Type::f32, {3}}, y); }));
  if (device().backend() == Backend::cpu) return;
  EXPECT_TRUE(
      refuses("the matrix was made on another device", [&] { spmv(Queue{open_device("cpu")}, a, x, y); }));
}

/// The order that the manual promises.
template <typename Real>
Real sum_in_order(std::span<const Real> terms, bool may_cut = true) {
  std::vector<Real> sums(32);
  if (may_cut && terms.size() > 1024) {
    sums.clear();
    for (std::size_t at = 0; at < terms.size(); at += 1024)
      sums.push_back(sum_in_order(terms.subspan(at, std::min<std::size_t>(terms.size() - at, 1024))));
    return sum_in_order<Real>(sums, false);
  }
  for (std::size_t k = 0; k < terms.size(); ++k) sums[k % 32] += terms[k];
  Real total = 0;
  for (const Real sum : sums) total += sum;
  return total;
}

class ReproducibleSpmv : public ReproducibleTest {
 protected:
  template <typename Real>
  void expect_order_kept(int vectors, Values kind) const {
    const Sparse matrix = awkward_matrix();
    const std::vector<Real> x = make_values<Real>(matrix.width * vectors, 1, kind);
    std::vector<Real> expected;
    for (std::int64_t at = 0; at < matrix.height() * vectors; ++at) {
      std::vector<Real> terms;
      for (std::int32_t entry = matrix.offsets[at / vectors]; entry < matrix.offsets[at / vectors + 1];
           ++entry) {
        terms.push_back(static_cast<Real>(matrix.values[entry]) *
                        x[matrix.columns[entry] * vectors + at % vectors]);
      }
      expected.push_back(static_cast<Real>(0.1) * sum_in_order<Real>(terms));
    }
    for_each_setting([&](const Queue& on) {
      const Placed y{on, type_of<Real>, {matrix.height(), vectors}};
      const Array input = on.upload(x, {matrix.width, vectors});
      const SparseMatrix a = upload_sparse(on, matrix, type_of<Real>);
      for_each_host_mode([&] { spmv(on, a, input, y, {.alpha = 0.1, .reproducible = true}); });
      EXPECT_TRUE(has_bits(y, expected));
    });
  }
};
TROIKA_ON_EVERY_DEVICE(ReproducibleSpmv);

TEST_P(ReproducibleSpmv, KeepsTheStatedOrder) {
  for (const int vectors : {1, 5}) {
    for (const Values kind : {Values::plain, Values::tiny}) {
      expect_order_kept<float>(vectors, kind);
      expect_order_kept<double>(vectors, kind);
    }
  }
}

}  // namespace
}  // namespace troika::test
