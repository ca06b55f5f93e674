// Types, alpha and beta, rounding, and values that are not finite.
#include <gmock/gmock.h>

#include <cmath>
#include <cstring>
#include <numeric>

#include "reference/formats.hpp"
#include "tests/kernels/matmul/fixture.hpp"
#include "tests/support/errors.hpp"

namespace troika::test {
namespace {

using Doubles = std::vector<double>;

std::uint16_t bits_of(Type type, double value) {
  std::uint16_t bits = 0;
  std::memcpy(&bits, reference::encode(type, Doubles{value}).data(), sizeof bits);
  return bits;
}

Doubles every_value_of(Type type) {
  std::vector<std::uint16_t> patterns(1 << 16);
  std::iota(patterns.begin(), patterns.end(), 0);
  return reference::decode(type, std::as_bytes(std::span{patterns}));
}

TEST(MatmulReference, KnowsTheBitsOfHalfValues) {
  using Known = std::initializer_list<std::pair<double, int>>;
  for (const auto& [value, bits] : Known{{1, 0x3C00},
                                         {-2, 0xC000},
                                         {1.0 / 3, 0x3555},
                                         {2049, 0x6800},
                                         {2051, 0x6802},
                                         {65519, 0x7BFF},
                                         {65520, 0x7C00},
                                         {0x1p-14, 0x0400},
                                         {0x1p-24, 1},
                                         {0x1p-25, 0},
                                         {0x3p-25, 2},
                                         {-INFINITY, 0xFC00}}) {
    EXPECT_EQ(bits_of(Type::f16, value), bits) << value;
  }
  for (const auto& [value, bits] : Known{{1, 0x3F80},
                                         {-2, 0xC000},
                                         {1.0 / 3, 0x3EAB},
                                         {257, 0x4380},
                                         {259, 0x4382},
                                         {0x1.FEp127, 0x7F7F},
                                         {0x1.FFp127, 0x7F80},
                                         {0x1p-133, 1}}) {
    EXPECT_EQ(bits_of(Type::bf16, value), bits) << value;
  }
  for (const Type type : {Type::f16, Type::bf16}) {
    const Doubles values = every_value_of(type);
    for (int bits = 0; bits < 1 << 16; ++bits) {
      ASSERT_TRUE(std::isnan(values[bits]) ? (bits & 0x7FFF) > bits_of(type, INFINITY)
                                           : bits_of(type, values[bits]) == bits)
          << bits;
    }
  }
}

TEST(MatmulReference, CatchesAWrongEntryAndAStrayWrite) {
  const Queue queue{open_device("cpu")};
  for (const Type type : {Type::bf16, Type::f32, Type::c64}) {
    for (const Data data : {Data::integers, Data::uniform}) {
      const Trial trial{
          queue, {type}, {.m = 140, .n = 130, .k = 9, .c = {.padding = 1}, .data = data, .repeats = true}};
      const auto verdict_after_writing = [&](std::int64_t element) {
        EXPECT_TRUE(trial.check());
        const std::size_t size = size_of(type);
        queue.fill(trial.result().buffer(), 0x44, (trial.result().offset() + element) * size, size);
        return std::string{trial.judge().message()};
      };
      EXPECT_THAT(verdict_after_writing(139 * 131 + 129), testing::HasSubstr("wrong, from c[139, 129]"));
      for (const int element : {-1, 130, 140 * 131}) {
        EXPECT_THAT(verdict_after_writing(element), testing::HasSubstr("memory outside c"));
      }
      trial.reset();
      EXPECT_FALSE(trial.judge());
    }
  }
}

class MatmulValues : public MatmulTest {
 protected:
  /// In every variant, in a layout or, on an imitated GPU, in the one that each has.
  void expect_right_everywhere(Arithmetic arithmetic, const Product& product) const {
    const Product aligned = with_pitch(product, Pitch::aligned);
    expect_right_in_variants(arithmetic, is_imitated_gpu() ? in_every_layout({aligned})
                                                           : std::vector{aligned, in_layout(product, 3)});
  }
};
TROIKA_ON_EVERY_DEVICE(MatmulValues);

TEST_P(MatmulValues, AreScaledByAlphaAndBeta) {
  using Factors = std::initializer_list<std::complex<double>>;
  std::vector<Product> products;
  for (const std::complex<double> alpha : Factors{1, -0.1, {0.3, 1.7}, {0, 1}}) {
    for (const std::complex<double> beta : Factors{0, 1, {-1.0 / 3, 0.6}, {0, -1}}) {
      for (const bool widens : {false, true}) {
        products.push_back({19, 24, 33, {}, {}, {}, alpha, beta, Data::uniform, widens});
      }
    }
  }
  expect_right(products);
}

TEST_P(MatmulValues, AreNotReadWhereAZeroScalesThem) {
  const auto spoil_inputs = [](Values& values) {
    values.a.assign(values.a.size(), NAN);
    values.b.assign(values.b.size(), INFINITY);
  };
  // `c` is NaN wherever beta is 0.
  expect_right({{1, 1, 1},
                {.m = 9, .n = 20, .k = 30, .beta = -0.0},
                {.m = 9, .n = 20, .k = 30, .alpha = 0, .edit = spoil_inputs},
                {.m = 9, .n = 20, .k = 30, .alpha = 0, .beta = {2, 1}, .edit = spoil_inputs}});
}

TEST_P(MatmulValues, KeepEveryBitThroughTheIdentity) {
  constexpr int n = 72;
  for (const Type type : {Type::f32, Type::f64}) {
    if (!has({type})) continue;
    const auto edit = [=](Values& values) {
      for (int i = 0; i < n * n; ++i) {
        values.a[i] = reference::round_to(type, values.a[i] + std::sqrt(i + 0.5));
        values.b[i] = i / n == i % n ? 1 : 0;
      }
    };
    expect_right_everywhere({type}, {.m = n, .n = n, .k = n, .edit = edit});
  }
}

TEST_P(MatmulValues, OfEveryHalfPatternAreReadAndWritten) {
  if (is_imitated_gpu()) GTEST_SKIP() << "an imitated GPU is too slow";
  for (const Type type : {Type::f16, Type::bf16}) {
    const Doubles all = every_value_of(type);
    for (const bool in_a : {true, false}) {
      const auto edit = [&](Values& values) {
        Doubles& patterns = in_a ? values.a : values.b;
        patterns.assign(patterns.size(), 0);
        for (std::size_t i = 0; i < all.size(); ++i) patterns[in_a ? 2 * i : i] = all[i];
        (in_a ? values.b : values.a) = {1, 0.5, 0.5, 1};
      };
      const Product product{
          .m = in_a ? 1 << 16 : 2, .n = in_a ? 2 : 1 << 16, .k = 2, .widens = in_a, .edit = edit};
      EXPECT_TRUE(Trial(queue(), {type}, product).check());
    }
  }
}

TEST_P(MatmulValues, RoundToNearestEvenAndOverflowInHalfResults) {
  // Rows of three terms: ties that go down and up, a hair either side of one, and the edge of the range.
  const Doubles in_f16{2048,  1, 0, 2048,  3,  0, 2048,  1,     0x1p-8, 2048,    3, -0x1p-8,
                       65504, 8, 7, 65504, 16, 0, 65504, 65504, 0,      0x1p-24, 0, 0};
  const Doubles in_bf16{256,     1,   0,       256,     3,          0,       256,     1,
                        0x1p-8,  256, 3,       -0x1p-8, 0x1.FEp127, 0x1p118, 0x1p117, 0x1.FEp127,
                        0x1p119, 0,   0x1p127, 0,       0,          0x1p-90, 0,       0};
  for (const Type type : {Type::f16, Type::bf16}) {
    const auto edit = [&](Values& values) {
      values.a = type == Type::f16 ? in_f16 : in_bf16;
      constexpr double columns[] = {1, -1, 0.5, -0.25};
      for (std::size_t i = 0; i < values.b.size(); ++i) values.b[i] = columns[i % 4];
    };
    // With alpha at a half, a sum beyond the range of f16 comes back into it.
    for (const double alpha : {1.0, 0.5}) {
      expect_right_everywhere({type}, {.m = 8, .n = 24, .k = 3, .alpha = alpha, .edit = edit});
    }
  }
}

TEST_P(MatmulValues, ThatAreNotFiniteKeepToTheirRowsAndColumns) {
  constexpr int m = 19;
  constexpr int n = 21;
  constexpr int k = 267;
  // At the ends of k, and in the second matrix where it meets the first, since kernels read past ragged
  // edges.
  const auto edit = [](Values& values) {
    values.a[2 * k + k - 1] = INFINITY;
    values.a[5 * k] = NAN;
    values.a[m * k] = -HUGE_VAL;
    values.b[(k - 1) * n + n - 1] = INFINITY;
    values.b[k * n + 3] = NAN;
    values.c[7 * n + 7] = INFINITY;
    values.c[8 * n + 8] = NAN;
  };
  for (const Arithmetic arithmetic : arithmetics()) {
    if (is_complex(arithmetic.type)) continue;
    expect_right_everywhere(
        arithmetic,
        {.m = m, .n = n, .k = k, .a = {.batch = {2}}, .b = {.batch = {2}}, .beta = 1, .edit = edit});
  }
}

TEST_P(MatmulValues, AreRefusedInWords) {
  const auto call = [&](Type a, Type b, Type c, const MatmulOptions& options = {}) {
    return [=, this] {
      matmul(queue(), {device(), a, {2, 2}}, {device(), b, {2, 2}}, {device(), c, {2, 2}}, options);
    };
  };
  using enum Type;
  EXPECT_TRUE(throws(ErrorCode::unsupported, "i32 is not supported", call(i32, i32, i32)));
  EXPECT_TRUE(refuses("a is f16 but b is bf16", call(f16, bf16, f32)));
  EXPECT_TRUE(refuses("a is c32 but b is f32", call(c32, f32, c32)));
  EXPECT_TRUE(refuses("is f16 or f32", call(f16, f16, bf16)));
  EXPECT_TRUE(refuses("c is f16", call(f32, f32, f16)));
  EXPECT_TRUE(refuses("c is f32", call(c32, c32, f32)));
  EXPECT_TRUE(refuses("alpha is complex", call(f32, f32, f32, {.alpha = std::complex{0.0, 1.0}})));
  EXPECT_TRUE(refuses("range of f32", call(f32, f32, f32, {.beta = 1e300})));
  EXPECT_TRUE(refuses("range of f32", call(c32, c32, c32, {.alpha = std::complex{0.0, 1e300}})));
  EXPECT_TRUE(refuses("no variant 'best'", call(f32, f32, f32, {.variant = "best"})));
  EXPECT_TRUE(refuses(matmul_variants(device(), f16).front(), call(f16, f16, f16, {.variant = "best"})));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "u8", [&] { return matmul_variants(device(), u8); }));
}

}  // namespace
}  // namespace troika::test
