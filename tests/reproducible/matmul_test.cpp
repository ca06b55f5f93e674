#include "troika/matmul.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <complex>
#include <filesystem>
#include <limits>
#include <random>

#include "reference/matmul.hpp"
#include "reference/ordered_matmul.hpp"
#include "tests/reproducible/fixture.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/tuning.hpp"
#include "troika/float_modes.hpp"

namespace troika::test {
namespace {

using reference::ProductSize;

/// Arrays are (batch, rows, columns), so this rotation has the rows innermost.
constexpr Arrangement by_columns{.rotation = 2};

struct Case {
  ProductSize size;
  std::complex<double> alpha = 1;
  std::complex<double> beta = 0;
  bool is_complex = false;
  std::int64_t batch = 1;
  bool shares_b = false;
  Values a_values = Values::plain;
  Values b_values = Values::plain;  ///< And those of c.
  Arrangement a{};
  Arrangement b{};
  Arrangement c{};
  Precision precision = Precision::full;
};

/// A case's values, and the result that the statement gives.
template <typename Real>
struct Product {
  explicit Product(const Case& given)
      : spec{given},
        a_shape{spec.batch, spec.size.m, spec.size.k},
        b_shape{spec.shares_b ? 1 : spec.batch, spec.size.k, spec.size.n},
        c_shape{spec.batch, spec.size.m, spec.size.n},
        a{make_values<Real>(a_shape.size() * parts(), 1, spec.a_values)},
        b{make_values<Real>(b_shape.size() * parts(), 2, spec.b_values)},
        c{make_values<Real>(c_shape.size() * parts(), 3, spec.b_values)},
        expected{c} {
    const std::complex<Real> alpha{spec.alpha};
    const std::complex<Real> beta{spec.beta};
    for (std::int64_t h = 0; h < spec.batch; ++h) {
      const auto matrix = [&](std::vector<Real>& values, const Shape& shape) {
        const std::size_t count = values.size() / shape[0];
        return std::span{values}.subspan(h % shape[0] * count, count);
      };
      if (spec.is_complex) {
        reference::complex_matmul_in_order<Real>(spec.size, alpha, matrix(a, a_shape), matrix(b, b_shape),
                                                 beta, matrix(expected, c_shape));
      } else {
        reference::matmul_in_order<Real>(spec.size, alpha.real(), matrix(a, a_shape), matrix(b, b_shape),
                                         beta.real(), matrix(expected, c_shape));
      }
    }
  }

  [[nodiscard]] int parts() const { return spec.is_complex ? 2 : 1; }
  [[nodiscard]] Type type() const { return spec.is_complex ? type_of<std::complex<Real>> : type_of<Real>; }

  Case spec;
  Shape a_shape;
  Shape b_shape;
  Shape c_shape;
  std::vector<Real> a;
  std::vector<Real> b;
  std::vector<Real> c;
  std::vector<Real> expected;
};

class ReproducibleMatmul : public ReproducibleTest {
 protected:
  /// An imitated GPU compiles a program for each variant, so it keeps to one.
  [[nodiscard]] std::string usual_variant() const { return is_imitated_gpu() ? "fma-16x64x16-4x4" : ""; }

  /// Multiplies in each setting, or in each of the host's modes.
  template <typename Real>
  void expect_bits(const Product<Real>& product, const std::string& variant,
                   bool in_host_modes = false) const {
    const Case& spec = product.spec;
    const Placed a{queue(), product.type(), product.a_shape, as_numbers(product.a), spec.a};
    const Placed b{queue(), product.type(), product.b_shape, as_numbers(product.b), spec.b};
    const Placed c{queue(), product.type(), product.c_shape, spec.c};
    const MatmulOptions options{spec.alpha, spec.beta, spec.precision, variant, true};
    SCOPED_TRACE(fmt::format("{} times {} by '{}'", to_string(a), to_string(b), variant));
    const auto multiply = [&](const Queue& on) {
      {
        const DefaultFloatModes modes;
        spec.beta == 0.0 ? c.poison() : static_cast<void>(c.write(as_numbers(product.c)));
      }
      matmul(on, a, b, c, options);
      const DefaultFloatModes modes;
      EXPECT_TRUE(has_bits(c, product.expected));
    };
    in_host_modes ? for_each_host_mode([&] { multiply(queue()); }) : for_each_setting(multiply);
  }

  /// For the same reason, an imitated GPU has f64 only where `always_f64`.
  void expect_bits(const Case& spec, bool always_f64 = false) const {
    expect_bits(Product<float>{spec}, usual_variant());
    if (device().info().has_f64 && (always_f64 || !is_imitated_gpu())) {
      expect_bits(Product<double>{spec}, usual_variant());
    }
  }

  [[nodiscard]] static bool keeps_the_order(const std::string& variant) {
    return variant != "rows" && variant != "sliced" && variant.find("mma") == std::string::npos &&
           !variant.starts_with("split");
  }

  template <typename Real>
  void expect_bits_of_each_variant() const {
    for (const int layout : {0, 1, 2, 3}) {
      const Case spec{.size = {131, 135, 77},
                      .alpha = -0.3,
                      .beta = layout % 2 * 1.7,
                      .a = {.rotation = layout % 2 * 2},
                      .b = {.rotation = layout / 2 * 2}};
      Case underflowing = spec;
      underflowing.a_values = underflowing.b_values = Values::tiny;
      underflowing.size = {20, 24, 5};
      Case deep = spec;
      deep.size = {8, 36, 1100};
      for (const Case& each : {spec, underflowing, deep}) {
        const Product<Real> product{each};
        for (const std::string& variant : matmul_variants(device(), type_of<Real>)) {
          if (keeps_the_order(variant)) expect_bits(product, variant);
        }
      }
    }
  }
};
TROIKA_ON_EVERY_DEVICE(ReproducibleMatmul);

TEST_P(ReproducibleMatmul, KeepsTheOrderAtAwkwardSizes) {
  for (const ProductSize size :
       {ProductSize{2, 2, 2}, {7, 5, 3}, {33, 67, 129}, {13, 300, 70}, {70, 50, 1100}}) {
    expect_bits({size}, true);
    expect_bits({size, -0.3, 1.7}, true);
  }
}

TEST_P(ReproducibleMatmul, NeverSlicesALongSum) { expect_bits({{16, 12, 20001}, 0.7, -1}, true); }

TEST_P(ReproducibleMatmul, KeepsTheOrderForVectors) {
  for (const ProductSize size : {ProductSize{1, 1, 1}, {1, 1, 5000}, {1, 77, 4200}, {77, 1, 300}}) {
    expect_bits({size});
    expect_bits({.size = size, .beta = 0.3, .a = by_columns, .b = by_columns});
  }
}

TEST_P(ReproducibleMatmul, KeepsDenormalsInfinitiesAndTheSignOfZero) {
  const ProductSize size{19, 37, 21};
  for (const double beta : {0.0, -0.75}) {
    expect_bits({.size = size, .beta = beta, .b_values = Values::tiny}, true);
    expect_bits({.size = size, .beta = beta, .a_values = Values::special, .b_values = Values::special}, true);
  }
  // Every product underflows, so a sum is the zero with the sign of its last.
  const Case underflowing{.size = size, .a_values = Values::tiny, .b_values = Values::tiny};
  const std::vector<float> zeros = Product<float>{underflowing}.expected;
  ASSERT_TRUE(std::ranges::any_of(zeros, [](float zero) { return zero == 0 && std::signbit(zero); }));
  expect_bits(underflowing, true);
}

TEST_P(ReproducibleMatmul, TakesAnEmptyProductAsPlusZero) {
  for (const bool is_complex : {false, true}) {
    for (const double beta : {0.0, -2.5}) {
      expect_bits({.size = {5, 6, 0},
                   .alpha = -1,
                   .beta = beta,
                   .is_complex = is_complex,
                   .b_values = Values::special});
      expect_bits({.size = {5, 6, 7},
                   .alpha = -0.0,
                   .beta = beta,
                   .is_complex = is_complex,
                   .b_values = Values::special});
    }
  }
}

TEST_P(ReproducibleMatmul, KeepsTheOrderForComplexNumbers) {
  for (const std::complex<double> factor : {std::complex{1.0, 0.0}, {0.0, -0.3}, {0.7, 1.1}}) {
    for (const Values values : {Values::plain, Values::tiny, Values::special}) {
      expect_bits(
          {.size = {9, 21, 35}, .alpha = factor, .is_complex = true, .a_values = values, .b_values = values});
      expect_bits({.size = {9, 21, 35},
                   .alpha = factor,
                   .beta = factor * 0.9,
                   .is_complex = true,
                   .b_values = values});
    }
  }
  expect_bits({.size = {16, 12, 12000}, .is_complex = true});
}

TEST_P(ReproducibleMatmul, KeepsTheOrderInRandomViewsAndBatches) {
  std::mt19937 bits{8};
  const auto below = [&](unsigned limit) { return static_cast<int>(bits() % limit); };
  const auto view = [&] {
    return Arrangement{
        below(5), {below(3), below(4), below(5) / 4}, below(3), below(4) == 0 ? below(8) * 1U : 0U};
  };
  for (int trial = 0; trial < 40; ++trial) {
    expect_bits({.size = {1 + below(24), 1 + below(70), 1 + below(trial % 8 == 0 ? 700 : 60)},
                 .alpha = 0.1 * (below(20) - 5),
                 .beta = 0.3 * below(3),
                 .is_complex = trial % 5 == 0,
                 .batch = 1 + below(3),
                 .shares_b = below(2) == 0,
                 .a = view(),
                 .b = view(),
                 .c = view()});
  }
}

TEST_P(ReproducibleMatmul, KeepsTheOrderInPlace) {
  Product<float> product{{{40, 40, 40}}};
  product.expected = product.a;
  reference::matmul_in_order<float>(product.spec.size, 0.5, product.a, product.b, 3, product.expected);
  const Placed a{queue(), Type::f32, product.a_shape, as_numbers(product.a)};
  const Placed b{queue(), Type::f32, product.b_shape, as_numbers(product.b)};
  matmul(queue(), a, b, a, {0.5, 3, Precision::full, usual_variant(), true});
  EXPECT_TRUE(has_bits(a, product.expected));
}

TEST_P(ReproducibleMatmul, IgnoresTheHostsModes) {
  for (const bool is_complex : {false, true}) {
    expect_bits(Product<float>{{{9, 20, 30}, 0.1, 0.7, is_complex}}, usual_variant(), true);
    expect_bits(Product<float>{{{9, 20, 30}, 1e-40, 3e-39, is_complex}}, usual_variant(), true);
  }
}

TEST_P(ReproducibleMatmul, HasTheSameBitsFromEveryVariantThatItTakes) {
  if (is_imitated_gpu()) GTEST_SKIP() << "each variant and layout takes seconds to compile";
  expect_bits_of_each_variant<float>();
  if (device().info().has_f64) expect_bits_of_each_variant<double>();
}

TEST_P(ReproducibleMatmul, IgnoresPermissionsAndTuning) {
  const std::filesystem::path folder = fmt::format("{}troika-reproducible-{}", testing::TempDir(), getpid());
  const ScopedTuningFile file{device(), folder / "tuning.txt"};
  Product<float> product{{.size = {182, 182, 200}, .b = by_columns}};
  const std::vector<std::string> variants = matmul_variants(device(), Type::f32);
  for (const std::string& variant : is_imitated_gpu() ? std::vector{usual_variant()} : variants) {
    store_tuning(device().info(), {"matmul", "f32-full-256", variant});
    product.spec.precision = product.spec.precision == Precision::tf32 ? Precision::split : Precision::tf32;
    expect_bits(product, "");
  }
  std::filesystem::remove_all(folder);
}

TEST_P(ReproducibleMatmul, KeepsTheOrderWhenLarge) {
  if (is_imitated_gpu()) GTEST_SKIP() << "it needs a real GPU";
  expect_bits({.size = {1100, 1300, 36}, .precision = Precision::tf32});
}

TEST_P(ReproducibleMatmul, RefusesWhatCannotKeepTheOrder) {
  const auto multiply = [&](Type type, const MatmulOptions& options) {
    const Array square{device(), type, {2, 2}};
    return [=, this] { matmul(queue(), square, square, square, options); };
  };
  for (const Type type : {Type::f16, Type::bf16}) {
    EXPECT_TRUE(
        throws(ErrorCode::unsupported, "convert the inputs to f32", multiply(type, {.reproducible = true})));
  }
  for (const Type type : {Type::f32, Type::c32, Type::f64}) {
    if (type == Type::f64 && !device().info().has_f64) continue;
    for (const Precision precision : {Precision::tf32, Precision::split}) {
      for (const std::string& variant : matmul_variants(device(), type, precision)) {
        if (keeps_the_order(variant)) continue;
        EXPECT_TRUE(throws(ErrorCode::unsupported, "an order of its own",
                           multiply(type, {1, 0, precision, variant, true})))
            << variant;
      }
    }
  }
}

template <typename Real>
void expect_accurate_and_unchanged(bool is_complex, std::uint64_t hash) {
  const std::complex<double> alpha{0.75, is_complex ? -1.5 : 0};
  const Product<Real> product{{{11, 13, 500}, alpha, alpha / 2.0, is_complex}};
  const auto matrices = [](const Shape& shape, const std::vector<Real>& values) {
    return reference::Matrices{shape, {values.begin(), values.end()}};
  };
  const reference::Sums sums =
      reference::matmul(matrices(product.a_shape, product.a), matrices(product.b_shape, product.b),
                        matrices(product.c_shape, product.c), is_complex, alpha, product.spec.beta);
  const reference::Tolerance tolerance{product.type(), 8 * std::numeric_limits<Real>::epsilon()};
  EXPECT_EQ(reference::errors_of(matrices(product.c_shape, product.expected), sums, tolerance).wrong, 0);
  EXPECT_EQ(hash_of(std::as_bytes(std::span{product.expected})), hash);
}

TEST(ReproducibleMatmulOrder, IsAccurateAndNeverChanges) {
  expect_accurate_and_unchanged<float>(false, 0x6776145B93BD67DCU);
  expect_accurate_and_unchanged<double>(false, 0x61C20C01390E8825U);
  expect_accurate_and_unchanged<float>(true, 0x3D7A7F877DEF87E6U);
  expect_accurate_and_unchanged<double>(true, 0x15293133F5B8782CU);
}

}  // namespace
}  // namespace troika::test
