#include "troika/matmul.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>

#include "reference/matmul.hpp"
#include "reference/random.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/guarded.hpp"
#include "tests/support/instruction_sets.hpp"
#include "troika/copy.hpp"

namespace troika::test {
namespace {

using Floats = std::vector<float>;

/// How a matrix lies in memory.
struct View {
  bool transposed = false;
  bool flipped = false;
  Layout layout{};
};

struct Product {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
  View a{};
  View b{};
  View c{};
  float alpha = 1;
  float beta = 0;
};

/// A guarded matrix, poisoned until it is written. Values come and go in row-major order.
class Operand {
 public:
  Operand(const Queue& queue, std::int64_t rows, std::int64_t columns, View view)
      : queue_{queue},
        memory_{queue, Type::f32, view.transposed ? Shape{columns, rows} : Shape{rows, columns}, view.layout},
        array_{view.transposed ? memory_.array().transposed() : memory_.array()} {
    if (view.flipped) array_ = array_.flipped(0).flipped(1);
  }

  operator const Array&() const { return array_; }
  void write(const Floats& values) const { copy(queue_, queue_.upload(values, array_.shape()), array_); }
  Floats read() const {
    memory_.expect_guards_intact();
    const Array dense{queue_.device(), Type::f32, array_.shape()};
    copy(queue_, array_, dense);
    return queue_.download<float>(dense);
  }

 private:
  Queue queue_;
  Guarded memory_;
  Array array_;
};

std::ostream& operator<<(std::ostream& out, const Product& product) {
  out << product.m << " x " << product.n << " x " << product.k << ", alpha " << product.alpha << ", beta "
      << product.beta;
  for (const View& view : {product.a, product.b, product.c}) {
    out << ", [" << (view.transposed ? "transposed, " : "") << (view.flipped ? "flipped, " : "") << "offset "
        << view.layout.offset << ", padding " << view.layout.padding << "]";
  }
  return out;
}

class Matmul : public DeviceTest {
 protected:
  Floats multiply(const Product& product, const Floats& a, const Floats& b, const Floats& old_c = {}) const {
    const Operand left{queue(), product.m, product.k, product.a};
    const Operand right{queue(), product.k, product.n, product.b};
    const Operand result{queue(), product.m, product.n, product.c};
    left.write(a);
    right.write(b);
    if (product.beta != 0) result.write(old_c);
    matmul(queue(), left, right, result, {.alpha = product.alpha, .beta = product.beta});
    return result.read();
  }

  /// Multiplies random matrices. No entry may be left poisoned, and all or a spread of them are checked.
  void expect_accurate(const Product& product) const {
    const auto [m, n, k] = std::array{product.m, product.n, product.k};
    const Floats a = reference::random_floats(m * k, 1);
    const Floats b = reference::random_floats(k * n, 2);
    const Floats old_c = reference::random_floats(m * n, 3);
    const Floats c = multiply(product, a, b, old_c);
    ASSERT_TRUE(std::isfinite(std::accumulate(c.data(), c.data() + c.size(), 0.0F))) << product;

    // The worst case is k + 2 roundings. With random signs, a long sum stays far below it.
    const double bound = static_cast<double>(std::min<std::int64_t>(k + 2, 16)) * 0x1p-24;
    std::int64_t step = 1 + m * n / 5000;
    while (std::gcd(step, n) != 1) ++step;
    for (std::int64_t at = m * n - 1; at >= 0; at -= step) {
      reference::Sum exact = reference::matmul_entry(a, b, n, k, at / n, at % n);
      exact = {exact.value * product.alpha, exact.magnitude * std::abs(product.alpha)};
      exact.add(static_cast<long double>(product.beta) * old_c[at]);
      ASSERT_LE(exact.error_of(c[at]), bound) << "at " << at / n << ", " << at % n << " of " << product;
    }
  }

  /// Ones times b[i][j] = j mod 7, where every entry is exact and is checked.
  void expect_exact(std::int64_t m, std::int64_t n, std::int64_t k) const {
    Floats pattern(n);
    Floats expected(n);
    for (std::int64_t j = 0; j < n; ++j) {
      pattern[j] = static_cast<float>(j % 7);
      expected[j] = static_cast<float>(k * (j % 7));
    }
    const Guarded a{queue(), Type::f32, {m, k}};
    const Guarded b{queue(), Type::f32, {k, n}};
    const Guarded c{queue(), Type::f32, {m, n}};
    fill(queue(), 1, a);
    copy(queue(), queue().upload(pattern), b);
    matmul(queue(), a, b, c);
    const Floats result = c.read<float>();
    for (std::int64_t row = 0; row < m; ++row) {
      ASSERT_EQ(std::memcmp(&result[row * n], expected.data(), n * sizeof(float)), 0)
          << "in row " << row << " of " << Product{m, n, k};
    }
  }

  Floats filled(const Product& product, float a, float b) const {
    return multiply(product, Floats(product.m * product.k, a), Floats(product.k * product.n, b));
  }
};

TEST_P(Matmul, TakesSizesThatFitNoTile) {
  constexpr int sizes[] = {1, 7, 17, 33, 500};
  for (const int m : sizes) {
    for (const int n : sizes) {
      for (const int k : sizes) {
        ASSERT_EQ(filled({m, n, k}, 1, 1), Floats(m * n, static_cast<float>(k))) << Product{m, n, k};
      }
    }
  }
}

TEST_P(Matmul, IsExactOnEachSideOfEveryTileSize) {
  for (const int size : {8, 16, 32, 64, 128, 256, 512}) {
    for (const int n : {size - 1, size, size + 1}) expect_exact(n, n, n);
  }
  for (const int n : {1151, 1152, 1499, 1536, 1537, 2048, 2052}) expect_exact(n, n, n % 2 == 0 ? 32 : 17);
}

TEST_P(Matmul, IsAccurateWithLargeTilesInEveryLayout) {
  for (const bool a : {false, true}) {
    for (const bool b : {false, true}) {
      expect_accurate({1796, 2052, 40, {.transposed = a}, {.transposed = b}, {}, 1, a == b ? 0 : 0.5F});
      expect_accurate({256, 256, 96, {.transposed = a}, {.transposed = b}});
    }
  }
  expect_accurate({2048, 2048, 64});
  expect_accurate({1795, 2049, 35, {.layout = {.offset = 1}}, {}, {}, -2, 1});
}

TEST_P(Matmul, IsAccurateOnSkinnyAndDeepShapes) {
  for (const Product& product : {Product{1, 1, 70001}, Product{1, 9001, 130}, Product{3001, 1, 130},
                                 Product{3001, 16, 65}, Product{5, 7, 20011}, Product{130, 150, 2100},
                                 Product{900, 800, 1}, Product{40, 9001, 33, {}, {}, {}, 2, -1}}) {
    expect_accurate(product);
  }
}

TEST_P(Matmul, IsAccurateOnRandomViewsInEveryInstructionSet) {
  for_each_instruction_set(queue(), [&] {
    std::mt19937 random{1};
    for (int round = 0; round < 48; ++round) {
      // Every other round keeps 16-byte alignment, which vector paths need.
      const int unit = round % 2 == 0 ? 4 : 1;
      const auto below = [&](int limit) { return static_cast<int>(random() % (limit / unit)) * unit; };
      const auto size = [&] { return unit + below(random() % 2 == 0 ? 40 : 280); };
      const auto view = [&] { return View{random() % 2 == 0, random() % 8 == 0, {below(8), below(8)}}; };
      expect_accurate({size(), size(), size(), view(), view(), view(), round % 3 == 0 ? 1 : -0.7F,
                       round % 4 < 2 ? 0 : 1.3F});
    }
    expect_accurate({101, 203, 1100, {}, {}, {}, 0.3F, -2});
  });
}

TEST_P(Matmul, KeepsEveryBitOfItsInputs) {
  constexpr int n = 129;
  Floats identity(n * n);
  for (int i = 0; i < n; ++i) identity[i * n + i] = 1;
  const Floats values = reference::random_floats(n * n, 4, 1, 2);
  EXPECT_EQ(multiply({n, n, n}, values, identity), values);
  EXPECT_EQ(multiply({n, n, n}, identity, values), values);
}

TEST_P(Matmul, GivesTheSameBitsOnEveryRun) {
  const Product product{301, 259, 700};
  const Floats a = reference::random_floats(product.m * product.k, 5);
  const Floats b = reference::random_floats(product.k * product.n, 6);
  const Floats first = multiply(product, a, b);
  for (const int threads : {1, 2, 0}) {
    if (device().backend() == Backend::cpu) device().set_thread_limit(threads);
    EXPECT_EQ(multiply(product, a, b), first);
  }
}

TEST_P(Matmul, KeepsInfinitiesAndNansToTheirRowsAndColumns) {
  constexpr int n = 19;
  Floats a(n * n, 1);
  Floats b(n * n, 1);
  a[2 * n + n - 1] = INFINITY;
  b[(n - 1) * n + 5] = NAN;
  const Floats c = multiply({n, n, n}, a, b);
  for (int at = 0; at < n * n; ++at) {
    ASSERT_TRUE(at % n == 5 ? std::isnan(c[at]) : c[at] == (at / n == 2 ? INFINITY : n)) << at;
  }
}

TEST_P(Matmul, ReadsNothingThatAZeroScales) {
  EXPECT_EQ(multiply({1, 1, 1}, {2}, {3}), Floats{6});
  EXPECT_EQ(multiply({.m = 1, .n = 1, .k = 1, .alpha = 0, .beta = 2}, {NAN}, {NAN}, {4}), Floats{8});
}

TEST_P(Matmul, TakesEmptyOperands) {
  EXPECT_EQ(multiply({2, 3, 0}, {}, {}), Floats(6, 0));
  EXPECT_EQ(multiply({.m = 2, .n = 3, .alpha = INFINITY, .beta = 2}, {}, {}, Floats(6, 4)), Floats(6, 8));
  EXPECT_EQ(filled({0, 3, 2}, 1, 1), Floats{});
}

TEST_P(Matmul, TakesVectors) {
  const Array matrix = queue().upload(Floats{1, 2, 3, 4, 5, 6}, {2, 3});
  const auto product = [&](const Array& a, const Array& b) {
    const Guarded c{queue(), Type::f32, matmul_shape(a.shape(), b.shape()), {.padding = 1}};
    matmul(queue(), a, b, c);
    return c.read<float>();
  };
  EXPECT_EQ(product(matrix, matrix.selected(0, 0)), (Floats{14, 32}));
  EXPECT_EQ(product(matrix.selected(1, 1), matrix), (Floats{22, 29, 36}));
  EXPECT_EQ(product(matrix.selected(1, 0), matrix.selected(1, 2)), Floats{27});
}

TEST_P(Matmul, TakesBroadcastAndSteppedViews) {
  const Array values = queue().upload(Floats{1, 2, 3});
  const Array rows = values.broadcast_to({3, 3});
  const Guarded c{queue(), Floats(18, -1), {3, 6}};
  matmul(queue(), rows, rows.transposed(), c.array().sliced(1, 0, 6, 2));
  matmul(queue(), values.sliced(0, 1, 2).broadcast_to({3, 3}), rows, c.array().sliced(1, 1, 6, 2),
         {.beta = 1});
  EXPECT_EQ(c.read<float>(), (Floats{14, 5, 14, 11, 14, 17, 14, 5, 14, 11, 14, 17, 14, 5, 14, 11, 14, 17}));
}

TEST_P(Matmul, MayWriteOverAnInput) {
  const Guarded small{queue(), Floats{1, 2, 3, 4}, {2, 2}};
  matmul(queue(), small, small, small);
  EXPECT_EQ(small.read<float>(), (Floats{7, 10, 15, 22}));
  const Guarded large{queue(), Floats(999 * 999, 1), {999, 999}};
  matmul(queue(), large, large, large, {.beta = 1});
  EXPECT_EQ(large.read<float>(), Floats(999 * 999, 1000));
}

TEST_P(Matmul, TakesMoreTilesThanAGridHasRows) {
  constexpr std::int64_t length = 65535 * 256 + 1;
  const Array ones{device(), Type::f32, {length, 1}};
  const Array two = queue().upload(Floats{2}, {1, 1});
  const Guarded c{queue(), Type::f32, {1, length}};
  fill(queue(), 1, ones);
  matmul(queue(), ones, two, c.array().reshaped({length, 1}));
  const Floats twos = c.read<float>();
  EXPECT_EQ(std::count(twos.data(), twos.data() + length, 2.0F), length);
}

TEST_P(Matmul, RefusesWhatItCannotDo) {
  const Array wide{device(), Type::f32, {2, 3}};
  const Array square{device(), Type::f32, {2, 2}};
  const auto call = [&](const Array& a, const Array& c, MatmulOptions options = {}) {
    return [=, this] { matmul(queue(), a, wide, c, options); };
  };
  EXPECT_TRUE(refuses("3 columns but the second has 2 rows", call(wide, wide)));
  EXPECT_TRUE(refuses("c has shape (2, 2)", call(square, square)));
  EXPECT_TRUE(refuses("single value", call(Array{device(), Type::f32, {}}, wide)));
  EXPECT_TRUE(refuses("cannot be written", call(square, wide.selected(0, 0).broadcast_to({2, 3}))));
  EXPECT_TRUE(refuses("alpha is complex", call(square, wide, {.alpha = std::complex{0.0, 1.0}})));
  EXPECT_TRUE(refuses("range of f32", call(square, wide, {.beta = 1e300})));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "i32", call(Array{device(), Type::i32, {2, 2}}, wide)));
}

TROIKA_ON_EVERY_DEVICE(Matmul);

}  // namespace
}  // namespace troika::test
