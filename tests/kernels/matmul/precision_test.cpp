// What Precision::tf32 and Precision::split promise, measured against true f32 on the same device.
#include <fmt/core.h>

#include <cfloat>
#include <cmath>

#include "reference/random.hpp"
#include "tests/kernels/matmul/fixture.hpp"
#include "tests/support/errors.hpp"

namespace troika::test {
namespace {

constexpr Arithmetic tf32{Type::f32, Precision::tf32};
constexpr Arithmetic split{Type::f32, Precision::split};

using Edit = std::function<void(Values&)>;

void make_positive(Values& values) {
  for (double& value : values.a) value = std::abs(value);
  for (double& value : values.b) value = std::abs(value);
}

/// Keeps signs and bits, and spreads the magnitudes from 2^-most to 2^most.
Edit spread_exponents(int most) {
  return [=](Values& values) {
    for (std::vector<double>* operand : {&values.a, &values.b}) {
      const auto exponents =
          reference::random_floats(std::ssize(*operand), operand == &values.a ? 1 : 2, 0, 1);
      const float* exponent = exponents.data();
      for (double& value : *operand) {
        value =
            std::ldexp(value + std::copysign(1, value), static_cast<int>(*exponent++ * 2.0 * most) - most);
      }
    }
  };
}

class MatmulPrecision : public MatmulTest {
 protected:
  /// The default choice, which is "", and the variants that true f32 lacks.
  std::vector<std::string> choices(Arithmetic arithmetic) const {
    std::vector<std::string> names = own_variants(arithmetic, {});
    names.emplace(names.begin());
    return names;
  }

  void expect_split_within_twice_f32(std::int64_t m, std::int64_t n) const {
    if (!has(split)) GTEST_SKIP() << "this device has no split precision";
    const std::vector<std::pair<const char*, Edit>> distributions{{"uniform", {}},
                                                                  {"positive", make_positive},
                                                                  {"2^+-10", spread_exponents(10)},
                                                                  {"2^+-20", spread_exponents(20)},
                                                                  {"2^+-45", spread_exponents(45)},
                                                                  {"2^+-60", spread_exponents(60)}};
    const std::vector<std::string> names = choices(split);
    fmt::print("Errors of {} x {} over those of f32, as rms/max, for: default", m, n);
    for (const std::string& name : std::span{names}.subspan(1)) fmt::print(", {}", name);
    fmt::print("\n");
    for (const auto& [distribution, edit] : distributions) {
      for (const int k : {256, 1024, 4096}) {
        const Trial trial{
            queue(), split, {.m = m, .n = n, .k = k, .data = Data::uniform, .repeats = true, .edit = edit}};
        const reference::Errors full = trial.measure(Precision::full);
        // No order of addition in f32 has a greater error.
        ASSERT_LE(full.worst, k * 0x1p-24) << distribution << ", k " << k;
        std::string line =
            fmt::format("{:8} k {:4}  f32 {:.1e}/{:.1e}", distribution, k, full.rms, full.worst);
        std::string beyond;
        for (const std::string& name : names) {
          const reference::Errors errors = trial.measure(Precision::split, name);
          line += fmt::format("  {:.2f}/{:.2f}", errors.rms / full.rms, errors.worst / full.worst);
          if (errors.rms > 2 * full.rms || errors.worst > 2 * full.worst)
            beyond += name.empty() ? " default" : " " + name;
        }
        fmt::print("{}\n", line);
        EXPECT_EQ(beyond, "") << "over twice the error of f32, for " << distribution << " data and k " << k;
      }
    }
  }
};
TROIKA_ON_EVERY_DEVICE(MatmulPrecision);

TEST(MatmulPrecisionNames, GoBothWays) {
  for (const char* name : {"full", "tf32", "split"}) EXPECT_EQ(name_of(parse_precision(name)), name);
  EXPECT_EQ(parse_precision("tf32"), Precision::tf32);
  EXPECT_TRUE(refuses("full, tf32, split", [] { return parse_precision("half"); }));
}

TEST_P(MatmulPrecision, ChangesNoBitWhereItDoesNotApply) {
  EXPECT_EQ(matmul_precision(device(), Precision::full), Precision::full);
  for (const Arithmetic arithmetic : affordable_arithmetics()) {
    if (arithmetic.precision != Precision::full) continue;
    const Trial trial{queue(), arithmetic, {.m = 72, .n = 40, .k = 300, .data = Data::uniform}};
    for (const Precision permitted : {Precision::tf32, Precision::split}) {
      const Precision applied = matmul_precision(device(), permitted);
      EXPECT_TRUE(applied == permitted || applied == Precision::full);
      if (applied == permitted && (arithmetic.type == Type::f32 || arithmetic.type == Type::c32)) continue;
      EXPECT_TRUE(trial.run(permitted, usual_variant()) == trial.run(Precision::full, usual_variant()))
          << to_string(arithmetic) << " with " << name_of(permitted);
    }
  }
}

TEST_P(MatmulPrecision, Tf32IsCoarserThanF32OnALargeProduct) {
  if (!has(tf32)) GTEST_SKIP() << "this device has no tf32";
  const Trial trial{queue(), tf32, {.m = 2048, .n = 2048, .k = 512, .data = Data::uniform, .repeats = true}};
  const double of_f32 = trial.measure(Precision::full).rms;
  for (const std::string& name : choices(tf32)) {
    const reference::Errors errors = trial.measure(Precision::tf32, name);
    EXPECT_EQ(errors.wrong, 0) << name;
    // The inputs lose 13 bits, which makes the error about 700 times greater at this k.
    EXPECT_GT(errors.rms, 100 * of_f32) << name;
  }
}

TEST_P(MatmulPrecision, Tf32RoundsItsInputsToNearest) {
  if (!has(tf32)) GTEST_SKIP() << "this device has no tf32";
  // Rounding changes these by next to nothing. Dropping their low bits would double the bound's error.
  const auto edit = [](Values& values) {
    values.a.assign(values.a.size(), 1 + 0x1p-10 - 0x1p-20);
    values.b.assign(values.b.size(), 1 + 0x1p-10 - 0x1p-20);
  };
  expect_right_in_variants(
      tf32, in_every_layout({{.m = 72, .n = 40, .k = 64, .data = Data::uniform, .edit = edit}}));
}

TEST_P(MatmulPrecision, SplitIsWithinTwiceTheErrorOfF32) { expect_split_within_twice_f32(104, 120); }

TEST_P(MatmulPrecision, SplitIsWithinTwiceTheErrorOfF32WhenLarge) {
  expect_split_within_twice_f32(1536, 1536);
}

constexpr std::int64_t extreme_k = 264;

/// Integers, but for one line of one operand. Every order of addition gives the same, so true f32 must give
/// the correctly rounded result.
std::vector<Product> with_extremes(const Product& plain, std::int64_t lines_of_a, std::int64_t lines_of_b) {
  struct Extreme {
    double last;    ///< The line's last value.
    double others;  ///< What scales the rest.
  };
  std::vector<Product> products;
  for (const Extreme extreme :
       {Extreme{INFINITY, 1}, Extreme{-HUGE_VAL, 0}, Extreme{NAN, 1}, Extreme{-0.0, 0},
        Extreme{0x1p-149, 0x1p-149}, Extreme{0x1.fffffcp-127, 0}, Extreme{0x1.555556p-120, 0},
        Extreme{FLT_MAX, 0}, Extreme{-0x1.ff8002p125, 0}}) {
    for (const bool in_a : {true, false}) {
      Product& product =
          products.emplace_back(in_layout(plain, static_cast<int>(products.size()) / 2 % layouts));
      product.edit = [=](Values& values) {
        for (std::int64_t step = 0; step < extreme_k; ++step) {
          double& value = in_a ? values.a[(lines_of_a - 1) * extreme_k + step]
                               : values.b[step * lines_of_b + lines_of_b - 1];
          value = step == extreme_k - 1 ? extreme.last : value * extreme.others;
        }
      };
    }
  }
  return products;
}

TEST_P(MatmulPrecision, F32TakesExtremeValues) {
  expect_right_in_variants({}, with_extremes({20, 24, extreme_k}, 20, 24));
}

TEST_P(MatmulPrecision, SplitGivesWhatF32DoesForExtremeValues) {
  if (!has(split)) GTEST_SKIP() << "this device has no split precision";
  std::vector<Product> products = with_extremes({72, 67, extreme_k}, 72, 67);
  // What beta scales must be added once, whichever kernel takes the data.
  for (const Product& product : with_extremes({.m = 72, .n = 72, .k = extreme_k, .beta = 2}, 72, 72)) {
    if (products.size() < 24) products.push_back(product);
  }
  expect_right_in_variants(split, products, Which::own);
  for (const Product& product : products) EXPECT_TRUE(Trial(queue(), split, product).check());
}

TEST_P(MatmulPrecision, SplitGivesWhatF32DoesForExtremeValuesWhenLarge) {
  if (!has(split)) GTEST_SKIP() << "this device has no split precision";
  const std::vector<Product> products =
      with_extremes({.m = 2048, .n = 2048, .k = extreme_k, .repeats = true}, 100, 127);
  for (std::size_t i = 0; i < products.size(); i += 3)
    EXPECT_TRUE(Trial(queue(), split, products[i]).check());
}

}  // namespace
}  // namespace troika::test
