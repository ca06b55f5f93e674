#include "troika/convolve.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <random>

#include "reference/convolve.hpp"
#include "reference/ordered_convolve.hpp"
#include "tests/reproducible/fixture.hpp"
#include "tests/support/errors.hpp"
#include "troika/float_modes.hpp"

namespace troika::test {
namespace {

using reference::GivenFilter;

GivenFilter dense(std::int64_t rows, std::int64_t columns, Values values = Values::plain) {
  const std::vector<float> scales = make_values<float>(rows * columns, 5, values);
  GivenFilter filter{{rows, columns}};
  // Thirds need rounding to f32.
  for (const double scale : scales) filter.weights.push_back(scale / 3);
  return filter;
}

GivenFilter separable(std::int64_t rows, std::int64_t columns) {
  return {{rows, columns}, {}, make_values<double>(rows, 6), make_values<double>(columns, 7)};
}

Filter filter_of(const GivenFilter& given) {
  return given.weights.empty() ? Filter::separable(given.column, given.row)
                               : Filter{given.weights, given.shape};
}

/// A separable filter by its weights, so that its factors have to be found.
GivenFilter multiplied_out(const GivenFilter& given) {
  const Filter filter = filter_of(given);
  return {given.shape, {filter.weights().begin(), filter.weights().end()}};
}

struct Case {
  Shape shape;
  GivenFilter filter;
  ConvolveOptions options{};
  Values values = Values::plain;
  Arrangement image{};
  Arrangement output{};
};

/// Every border, flipped or not.
ConvolveOptions in_turn(int turn) { return {static_cast<Border>(turn % 5), 0.1, turn % 2 == 0}; }

class ReproducibleConvolve : public ReproducibleTest {
 protected:
  /// Filters in each setting, or in each of the host's modes. The Filter is new each time.
  template <typename Real>
  void expect_bits_in(Case spec, Type type, Type output_type, bool in_host_modes = false) const {
    spec.options.reproducible = true;
    std::vector<Real> pixels = make_values<Real>(spec.shape.size(), 1, spec.values);
    if (is_integer(type)) {
      for (Real& pixel : pixels) pixel = std::floor(std::abs(pixel) * (type == Type::u8 ? 15 : 4000));
    }
    const auto sums = reference::convolve_in_order<Real>(pixels, spec.shape, spec.filter, spec.options);
    const Placed image{queue(), type, spec.shape, as_numbers(pixels), spec.image};
    const Placed output{queue(), output_type, spec.shape, spec.output};
    SCOPED_TRACE(fmt::format("{} under {}, border {}", to_string(image), to_string(spec.filter.shape),
                             static_cast<int>(spec.options.border)));
    const auto run = [&](const Queue& on) {
      output.poison();
      convolve(on, image, filter_of(spec.filter), output, spec.options);
      const DefaultFloatModes modes;
      if (is_integer(output_type)) {
        EXPECT_TRUE(output.contents().bytes == reference::to_bytes(output_type, as_numbers(sums)));
        EXPECT_TRUE(output.contents().has_intact_guards);
      } else {
        EXPECT_TRUE(has_bits(output, sums));
      }
    };
    in_host_modes ? for_each_host_mode([&] { run(queue()); }) : for_each_setting(run);
  }

  /// An imitated GPU takes seconds to compile each program, so it has f64 only where `always_f64`.
  void expect_bits(const Case& spec, bool always_f64 = false) const {
    expect_bits_in<float>(spec, Type::f32, Type::f32);
    if (device().info().has_f64 && (always_f64 || !is_imitated_gpu())) {
      expect_bits_in<double>(spec, Type::f64, Type::f64);
    }
  }
};
TROIKA_ON_EVERY_DEVICE(ReproducibleConvolve);

TEST_P(ReproducibleConvolve, KeepsTheOrderOfADenseFilter) {
  int turn = 0;
  for (const GivenFilter& filter : {dense(2, 2), dense(3, 3), dense(4, 7), dense(15, 15), dense(35, 3),
                                    dense(3, 33), dense(3, 34), dense(2, 70)}) {
    expect_bits({{37, 141}, filter, in_turn(turn++)}, true);
    expect_bits({{2, 9, 23, 3}, filter, in_turn(turn++)}, true);
  }
  for (const GivenFilter& filter : {dense(1, 1), dense(1, 35), dense(35, 1), separable(1, 4)}) {
    expect_bits({{37, 41, 2}, filter, in_turn(turn++)});
  }
}

TEST_P(ReproducibleConvolve, KeepsTheOrderOfASeparableFilter) {
  int turn = 0;
  for (const GivenFilter& filter :
       {separable(2, 2), separable(5, 5), separable(15, 6), separable(3, 36), separable(36, 3)}) {
    expect_bits({{37, 140}, filter, in_turn(turn++)});
    expect_bits({{2, 9, 23, 3}, multiplied_out(filter), in_turn(turn++)});
  }
  expect_bits({{24, 32}, {{3, 3}, {3, 0, -3, 6, 0, -6, 3, 0, -3}}, {Border::constant, -7.3}});
  expect_bits({{24, 32}, {{2, 2}, {0, 0, 0, 0}}, {}, Values::special});
  // Balanced, this column is beyond f32.
  expect_bits({{9, 9}, {{2, 2}, {}, {3e38, 1e38}, {1, 0.9}}, {}, Values::tiny});
}

// A GPU has a kernel of its own for these, if they are aligned.
TEST_P(ReproducibleConvolve, KeepsTheOrderOfSmallSquaresAtAnyAlignment) {
  int turn = 0;
  for (const int side : {5, 7, 9}) {
    if (is_imitated_gpu() && side != 7) continue;
    for (const int offset : {0, 1}) {
      expect_bits({{70, 264}, dense(side, side), in_turn(turn++), Values::special, {offset}});
    }
  }
}

TEST_P(ReproducibleConvolve, KeepsDenormalsInfinitiesAndTheSignOfZero) {
  int turn = 0;
  for (const GivenFilter& filter : {dense(3, 3), dense(7, 7), dense(6, 5), dense(5, 1), separable(5, 6),
                                    dense(3, 3, Values::tiny), dense(7, 7, Values::tiny)}) {
    for (const Values values : {Values::tiny, Values::special}) {
      expect_bits({{34, 40}, filter, in_turn(turn++), values});
    }
    for (const double value : {-0.0, double{INFINITY}}) {
      expect_bits({{23, 24}, filter, {Border::constant, value}, Values::tiny});
    }
  }
}

TEST_P(ReproducibleConvolve, KeepsTheOrderForIntegerImages) {
  int turn = 0;
  for (const GivenFilter& filter : {dense(3, 3), dense(5, 5), separable(3, 3), dense(4, 6)}) {
    if (is_imitated_gpu() && filter.shape[0] == 5) continue;
    for (const Type type : {Type::u8, Type::u16}) {
      expect_bits_in<float>({{24, 32, 3}, filter, in_turn(turn++)}, type, type);
      expect_bits_in<float>({{24, 32, 3}, filter, in_turn(turn++)}, type, Type::f32);
    }
  }
}

TEST_P(ReproducibleConvolve, KeepsTheOrderInRandomViews) {
  std::mt19937 bits{8};
  const auto below = [&](unsigned limit) { return static_cast<int>(bits() % limit); };
  const auto view = [&] {
    const bool is_copied = below(5) == 0;
    return Arrangement{
        below(5), {below(3), below(4), below(2)}, is_copied ? below(4) : 0, is_copied ? below(16) * 1U : 0U};
  };
  for (int trial = 0; trial < 30; ++trial) {
    const int rows = 1 + below(6);
    const int columns = 1 + below(trial % 3 == 0 ? 14 : 6);
    expect_bits({{1 + below(2), 1 + below(40), 1 + below(20), 1 + below(trial % 6 == 0 ? 40 : 5)},
                 trial % 4 == 0 ? separable(rows, columns) : dense(rows, columns),
                 in_turn(trial),
                 Values::plain,
                 view(),
                 view()});
  }
}

// A CPU takes these filters in pieces, and a GPU takes the tall image in bands.
TEST_P(ReproducibleConvolve, KeepsTheOrderAcrossPiecesAndBands) {
  for (const GivenFilter& filter : {dense(2, 2100), separable(2, 2100), dense(9000, 2), separable(9000, 2)}) {
    expect_bits({{2, 70}, filter, {Border::nearest}});
  }
  expect_bits({{2, 70, 2100}, separable(3, 2), {Border::wrap}});
}

TEST_P(ReproducibleConvolve, KeepsTheOrderWhenLarge) {
  if (!is_real_gpu()) GTEST_SKIP() << "it needs a real GPU";
  for (const GivenFilter& filter : {dense(7, 7), dense(3, 4), separable(5, 3)}) {
    expect_bits_in<float>({{1200, 4100}, filter, {Border::wrap}}, Type::f32, Type::f32);
  }
}

TEST_P(ReproducibleConvolve, IsDirectWhereTheFftWouldBeFaster) {
  expect_bits_in<float>({{150, 150}, dense(31, 31)}, Type::f32, Type::f32);
}

TEST_P(ReproducibleConvolve, IgnoresTheHostsModes) {
  for (const GivenFilter& filter : {dense(3, 4), dense(3, 4, Values::tiny), separable(3, 4), separable(1, 4),
                                    multiplied_out(separable(4, 3))}) {
    const Case spec{{20, 30}, filter, {Border::constant, 0.1}};
    expect_bits_in<float>(spec, Type::f32, Type::f32, true);
    if (device().info().has_f64 && !is_imitated_gpu())
      expect_bits_in<double>(spec, Type::f64, Type::f64, true);
  }
}

TEST_P(ReproducibleConvolve, GivesTheSameBlurEverywhere) {
  const Array image = queue().upload(make_values<float>(30 * 40, 1), {30, 40});
  convolve(queue(), image, Filter::gaussian(1.5), image, {.reproducible = true});
  const std::vector<float> blurred = queue().download<float>(image);
  EXPECT_EQ(hash_of(std::as_bytes(std::span{blurred})), 0xF0AC001020AF7EF6U);
}

TEST_P(ReproducibleConvolve, RefusesTheFft) {
  const Array image{device(), Type::f32, {4, 4}};
  EXPECT_TRUE(throws(ErrorCode::unsupported, "the fft method is not reproducible", [&] {
    convolve(queue(), image, Filter::box(3), image, {.method = ConvolveMethod::fft, .reproducible = true});
  }));
}

template <typename Real>
void expect_accurate_and_unchanged(const GivenFilter& filter, const ConvolveOptions& options,
                                   std::uint64_t hash) {
  const Shape shape{12, 17, 2};
  const std::vector<Real> image = make_values<Real>(shape.size(), 1);
  const std::vector<Real> sums = reference::convolve_in_order<Real>(image, shape, filter, options);
  const auto exact = reference::convolve(as_numbers(image), shape, filter_of(filter), options);
  const reference::Allowance allowance{type_of<Real>, type_of<Real>,
                                       8 * std::numeric_limits<Real>::epsilon()};
  EXPECT_TRUE(reference::wrong_results(as_numbers(sums), exact, allowance).empty());
  EXPECT_EQ(hash_of(std::as_bytes(std::span{sums})), hash);
}

TEST(ReproducibleConvolveOrder, IsAccurateAndNeverChanges) {
  expect_accurate_and_unchanged<float>(dense(4, 5), {}, 0x25DCF320868632F4U);
  expect_accurate_and_unchanged<double>(dense(5, 4), {Border::wrap, 0, true}, 0xE2A404B8E2D553FDU);
  expect_accurate_and_unchanged<float>(separable(4, 6), {Border::constant, 2.5}, 0x325B9FE386650562U);
  expect_accurate_and_unchanged<double>(multiplied_out(separable(6, 3)), {Border::mirror},
                                        0x6AE9AFA2E9909122U);
}

TEST(ReproducibleConvolveOrder, NamedFiltersHaveTheSameWeightsInEveryMode) {
  const auto expect_weights = [] {
    EXPECT_EQ(hash_of(std::as_bytes(Filter::gaussian(0.3).weights())), 0x61A8891781B7F4A8U);
    EXPECT_EQ(hash_of(std::as_bytes(Filter::gaussian(7.7).weights())), 0x3FE98EBF96370C5EU);
    EXPECT_EQ(hash_of(std::as_bytes(Filter::box(7).weights())), 0xE2CEBCB2511AB84FU);
  };
  expect_weights();
  for_each_host_mode(expect_weights);
}

TEST(ReproducibleConvolveOrder, AGaussiansExponentialIsAccurate) {
  // With a power of two for sigma, the exponents are exact.
  for (const double sigma : {0.125, 0.5, 2.0, 64.0}) {
    const Filter filter = Filter::gaussian(sigma);
    const std::span<const double> from_centre = filter.weights().subspan(filter.weights().size() / 2);
    for (int i = 0; i <= filter.shape()[1] / 2; ++i) {
      const long double exact = from_centre[0] * std::exp(-0.5L * i * i / (sigma * sigma));
      EXPECT_LE(std::abs(from_centre[i] / exact - 1), 3 * std::numeric_limits<double>::epsilon()) << i;
    }
  }
}

}  // namespace
}  // namespace troika::test
