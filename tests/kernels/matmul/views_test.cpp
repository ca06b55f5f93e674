// Operands that lie in memory in every way, vectors, batches, and outputs that overlap an input.
#include <random>

#include "tests/kernels/matmul/fixture.hpp"
#include "tests/support/guarded.hpp"

namespace troika::test {
namespace {

using Floats = std::vector<float>;
using MatmulViews = MatmulTest;
TROIKA_ON_EVERY_DEVICE(MatmulViews);

/// The product with each view in turn as its a, its b, its c and all three.
std::vector<Product> with_each(const Product& product, const std::vector<View>& views) {
  std::vector<Product> products;
  for (const View& view : views) {
    Product all = product;
    for (View Product::* operand : {&Product::a, &Product::b, &Product::c}) {
      products.emplace_back(product).*operand = view;
      all.*operand = view;
    }
    all.beta = {2, -1};
    all.widens = true;
    products.push_back(all);
  }
  return products;
}

TEST_P(MatmulViews, MayBePaddedOffsetOrTransposed) {
  expect_right(with_each({24, 40, 32}, {{.transposed = true},
                                        {.padding = 8},
                                        {.padding = 3},
                                        {.offset = 1},
                                        {.offset = 8},
                                        {.transposed = true, .offset = 3, .padding = 2}}));
}

TEST_P(MatmulViews, MayBeSteppedOrFlipped) {
  expect_right(with_each({19, 21, 23}, {{.step = 2},
                                        {.transposed = true, .step = 3},
                                        {.flipped = true},
                                        {.transposed = true, .padding = 1, .step = 2, .flipped = true},
                                        {.strides = Strides{-25, 1}},
                                        {.strides = Strides{25, -1}}}));
}

TEST_P(MatmulViews, MayBeBroadcast) {
  std::vector<Product> products;
  for (const Strides& strides : {Strides{0, 1}, Strides{1, 0}, Strides{0, 0}, Strides{0, 2}, Strides{1, 1}}) {
    products.push_back({19, 24, 32, {.strides = strides}});
    products.push_back({19, 24, 32, {}, {.strides = strides}});
  }
  expect_right(products);
}

TEST_P(MatmulViews, MayBeVectors) {
  std::vector<Product> products;
  for (const View& vector :
       {View{.is_vector = true}, View{.offset = 1, .padding = 2, .step = 3, .is_vector = true},
        View{.flipped = true, .is_vector = true}}) {
    for (const View& matrix : {View{}, View{.transposed = true}, View{.batch = {3}}}) {
      products.push_back({1, 37, 70, vector, matrix});
      products.push_back({37, 1, 70, matrix, vector});
      products.push_back({1, 40, 64, vector, matrix, {.step = 2}, 2, -1});
      products.push_back({40, 1, 64, matrix, vector, {.padding = 1}, 2, -1});
    }
    products.push_back({1, 1, 301, vector, vector, {}, 2, 1});
  }
  expect_right(products);
}

TEST_P(MatmulViews, MayBeBatchesThatBroadcast) {
  std::vector<Product> products;
  for (const auto& [a, b] : std::vector<std::pair<Shape, Shape>>{{{5}, {5}},
                                                                 {{5}, {}},
                                                                 {{}, {5}},
                                                                 {{1}, {5}},
                                                                 {{5}, {1}},
                                                                 {{2, 3}, {3}},
                                                                 {{2, 1}, {1, 3}},
                                                                 {{1, 1}, {1}}}) {
    products.push_back({9, 12, 10, {.batch = a}, {.batch = b}});
    products.push_back({1, 8, 16, {.batch = a}, {.batch = b}, {}, 2, 1});
    products.push_back(
        {8, 16, 8, {.batch = a, .transposed = true}, {.batch = b}, {.transposed = true}, 2, 1});
  }
  expect_right(products);
}

TEST_P(MatmulViews, MayBeBatchesWithAnyStrides) {
  const Shape axes{2, 3, 4};
  const View dense{.batch = axes};
  std::vector<Product> products =
      with_each({5, 6, 7, dense, dense}, {{.batch = axes, .batch_gap = 3},  // No two axes merge.
                                          {.batch = axes, .flipped = true},
                                          {.batch = axes, .strides = Strides{56, 112, 336, 8, 1}},
                                          {.batch = axes, .strides = Strides{96, 32, 8, 192, 1}},
                                          {.batch = axes, .strides = Strides{12, 4, 1, 192, 24}}});
  // Matrices that overlap, as the windows of a signal do, or that are one and the same.
  for (const std::int64_t stride : {0, 1, 8, 16}) {
    const View windows{.batch = {6}, .strides = Strides{stride, 16, 1}};
    products.push_back({12, 16, 16, windows, windows});
    products.push_back({12, 16, 16, windows});
    products.push_back({1, 16, 16, windows});
  }
  expect_right(products);
}

TEST_P(MatmulViews, MayBeAnythingAtRandom) {
  std::mt19937 random{1};
  std::vector<Product> products;
  for (int round = 0; round < 48; ++round) {
    // Every other round keeps 16-byte alignment, which vector paths need.
    const int unit = round % 2 == 0 ? 8 : 1;
    const auto below = [&](int limit) { return static_cast<std::int64_t>(random() % (limit / unit)) * unit; };
    const auto one_in = [&](unsigned count) { return random() % count == 0; };
    const auto size = [&] { return unit + below(one_in(3) ? 160 : 40); };
    const auto view = [&] {
      return View{.batch = one_in(4)   ? Shape{3}
                           : one_in(8) ? Shape{2, 1}
                                       : Shape{},
                  .transposed = one_in(2),
                  .offset = below(16),
                  .padding = below(16),
                  .batch_gap = below(16),
                  .step = one_in(8) ? 2 : 1,
                  .flipped = one_in(8)};
    };
    products.push_back({size(), size(), size(), view(), view(), view(),
                        one_in(3) ? 1 : std::complex{-0.7, 0.2}, one_in(2) ? 0 : std::complex{1.3, -0.4},
                        Data::uniform, one_in(2)});
  }
  expect_right(products);
}

TEST_P(MatmulViews, MayOverlapTheOutput) {
  const Guarded square{queue(), Floats{1, 2, 3, 4}, {2, 2}};
  matmul(queue(), square, square, square);
  EXPECT_EQ(square.read<float>(), (Floats{7, 10, 15, 22}));

  // Each product of the batch writes over the other's `a`.
  const Guarded pair{queue(), Floats{1, 2, 3, 4}, {2, 1, 2}};
  matmul(queue(), pair.array().flipped(0), square, pair, {.beta = 1});
  EXPECT_EQ(pair.read<float>(), (Floats{82, 120, 40, 58}));

  // The output is the last two rows of `b`.
  const Guarded tall{queue(), Floats{1, 2, 3, 4, 5, 6}, {3, 2}};
  matmul(queue(), queue().upload(Floats{1, 1, 1, 0, 1, 0}, {2, 3}), tall, tall.array().sliced(0, 1, 3));
  EXPECT_EQ(tall.read<float>(), (Floats{1, 2, 9, 12, 3, 4}));

  using Complexes = std::vector<std::complex<float>>;
  const Guarded complex{queue(), Complexes{{1, 1}, 2, 3, {0, 1}}, {2, 2}};
  matmul(queue(), complex, complex, complex, {.beta = 1});
  EXPECT_EQ(complex.read<std::complex<float>>(), (Complexes{{7, 3}, {4, 4}, {6, 6}, {5, 1}}));
}

TEST_P(MatmulViews, MayOverlapALargeOutput) {
  const Guarded ones{queue(), Floats(999 * 999, 1), {999, 999}};
  matmul(queue(), ones, ones, ones, {.beta = 1, .variant = usual_variant()});
  EXPECT_EQ(ones.read<float>(), Floats(999 * 999, 1000));
}

}  // namespace
}  // namespace troika::test
