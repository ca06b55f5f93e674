// Sizes from empty to beyond a grid's limits, with the library's own choice of kernel; and what is refused.
#include "tests/kernels/matmul/fixture.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/large.hpp"
#include "troika/copy.hpp"

namespace troika::test {
namespace {

class MatmulShapes : public MatmulTest {
 protected:
  /// A GPU takes every real type in no time. A CPU's kernels are one source for all, so two stand for them.
  void expect_right_when_large(std::vector<Product> products) const {
    if (is_imitated_gpu()) GTEST_SKIP() << "an imitated GPU is too slow";
    for (Product& product : products) product.repeats = true;
    for (const Arithmetic arithmetic : arithmetics()) {
      const bool is_typical = arithmetic.type == Type::f32 || arithmetic.type == Type::bf16;
      if (is_complex(arithmetic.type) || (!is_typical && !is_real_gpu())) continue;
      for (const Product& product : products) EXPECT_TRUE(Trial(queue(), arithmetic, product).check());
    }
  }
};
TROIKA_ON_EVERY_DEVICE(MatmulShapes);

TEST_P(MatmulShapes, MayFitNoTile) {
  constexpr int sizes[] = {1, 7, 17, 33, 500};
  for (const int m : sizes) {
    for (const int n : sizes) {
      for (const int k : sizes) {
        if (m + n + k > 1000) continue;
        ASSERT_TRUE(Trial(queue(), {}, {m, n, k}).check(usual_variant()));
      }
    }
  }
}

TEST_P(MatmulShapes, MayBeEmpty) {
  expect_right({{2, 3, 0},
                {.m = 2, .n = 3, .alpha = INFINITY, .beta = {2, 1}},
                {.m = 2, .n = 3, .a = {.batch = {4}}, .beta = 2, .widens = true},
                {1, 1, 0, {.is_vector = true}, {.is_vector = true}},
                {0, 3, 2},
                {3, 0, 2},
                {0, 0, 0},
                {2, 3, 4, {.batch = {0}}},
                {2, 3, 4, {.batch = {2, 1}}, {.batch = {0}}}});
}

TEST_P(MatmulShapes, MayBeLargeSquares) {
  std::vector<Product> products{{500, 500, 500}, {511, 513, 512}, {513, 511, 1025, {}, {}, {}, 2, -1}};
  for (const int n : {1151, 1152, 1537, 2048}) {
    products.push_back(in_layout({n, n, n % 2 == 0 ? 32 : 17}, static_cast<int>(products.size()) % layouts));
  }
  products.push_back({1000, 1100, 300, {}, {}, {}, 0.3, -2, Data::uniform});
  expect_right_when_large(products);
}

TEST_P(MatmulShapes, MayBeLargeAndSkinnyOrDeep) {
  expect_right_when_large({{1, 1, 70001},
                           {1, 9001, 130},
                           {3001, 1, 130},
                           {3001, 16, 650},
                           {16, 3001, 650, {.transposed = true}, {.transposed = true}},
                           {5, 7, 20011, {}, {}, {}, 1, 0, Data::uniform},
                           {130, 150, 2100},
                           {900, 800, 1},
                           {40, 9001, 33, {}, {}, {}, 2, -1}});
}

TEST_P(MatmulShapes, MayBeLargerBatchesThanAGridHasRows) {
  const View many{.batch = {65537}};
  expect_right_when_large({{2, 3, 4, many, many}, {3, 8, 8, {}, many, {}, 2, 1}});
  if (!is_imitated_gpu()) {
    EXPECT_TRUE(
        Trial(queue(), {Type::c32}, {.m = 2, .n = 3, .k = 2, .a = many, .b = many, .repeats = true}).check());
  }
}

TEST_P(MatmulShapes, MayBeLargerThanAGridOfTiles) {
  if (is_imitated_gpu()) GTEST_SKIP() << "an imitated GPU is too slow";
  EXPECT_TRUE(Trial(queue(), {}, {.m = 65535 * 256 + 1, .n = 1, .k = 1, .repeats = true}).check());
}

TEST_P(MatmulShapes, MayBeLargerBatchesThanOneLaunchTakes) {
  if (is_imitated_gpu()) GTEST_SKIP() << "an imitated GPU is too slow";
  const View many{.batch = {(1 << 23) + 5}};
  EXPECT_TRUE(Trial(queue(), {}, {.m = 1, .n = 1, .k = 1, .a = many, .b = many, .repeats = true}).check());
}

TEST_P(MatmulShapes, MayBeLargerThan2To32Elements) {
  constexpr std::int64_t length = (std::int64_t{1} << 32) + 8;
  if (const auto why = why_not_large(device(), 4 * length)) GTEST_SKIP() << *why;
  const Array tall{device(), Type::f16, {length, 1}};
  const Array result{device(), Type::f16, {length, 1}};
  const Array two{device(), Type::f16, {1, 1}};
  const std::int64_t places[] = {0, length / 2 - 1, length / 2 + 255, length - 9, length - 1};
  const auto at = [](const Array& array, std::int64_t place) { return array.sliced(0, place, place + 1); };
  const auto value_of = [&](const Array& array) {
    const Array single{device(), Type::f32, {1, 1}};
    copy(queue(), array, single);
    return queue().download<float>(single)[0];
  };
  queue().fill(tall.buffer(), 0);
  queue().fill(result.buffer(), 0xFF);
  fill(queue(), 2, two);
  for (int i = 0; i < 5; ++i) fill(queue(), i + 1, at(tall, places[i]));

  matmul(queue(), tall, two, result);
  for (int i = 0; i < 5; ++i) EXPECT_EQ(value_of(at(result, places[i])), 2 * (i + 1)) << places[i];
  EXPECT_EQ(value_of(at(result, length - 2)), 0);
  matmul(queue(), tall.transposed(), result, two);
  EXPECT_EQ(value_of(two), 2 * (1 + 4 + 9 + 16 + 25));
}

TEST(MatmulShape, FollowsNumPy) {
  EXPECT_EQ(matmul_shape({2, 3}, {3, 4}), Shape(2, 4));
  EXPECT_EQ(matmul_shape({3}, {3}), Shape{});
  EXPECT_EQ(matmul_shape({3}, {5, 3, 4}), Shape(5, 4));
  EXPECT_EQ(matmul_shape({5, 2, 3}, {3}), Shape(5, 2));
  EXPECT_EQ(matmul_shape({7, 1, 2, 3}, {5, 3, 4}), Shape(7, 5, 2, 4));
  EXPECT_EQ(matmul_shape({1, 2, 3}, {0, 3, 4}), Shape(0, 2, 4));
  EXPECT_TRUE(refuses("batches of 2 and 3", [] { return matmul_shape({2, 1, 1}, {3, 1, 1}); }));
}

TEST_P(MatmulShapes, AreRefusedInWords) {
  const Array wide{device(), Type::f32, {2, 3}};
  const Array square{device(), Type::f32, {2, 2}};
  const auto call = [&](const Array& a, const Array& c) {
    return [=, this] { matmul(queue(), a, wide, c); };
  };
  EXPECT_TRUE(refuses("3 columns but the second has 2 rows", call(wide, wide)));
  EXPECT_TRUE(refuses("c has shape (2, 2)", call(square, square)));
  EXPECT_TRUE(refuses("c has shape (2, 3)", call(square.broadcast_to({4, 2, 2}), wide)));
  EXPECT_TRUE(refuses("single value", call(Array{device(), Type::f32, {}}, wide)));
  EXPECT_TRUE(refuses("cannot be written", call(square, wide.selected(0, 0).broadcast_to({2, 3}))));
}

}  // namespace
}  // namespace troika::test
