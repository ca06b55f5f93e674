// What a convolution means: SciPy's values, rounding, NaN, and the filters themselves.
#include <cmath>
#include <numeric>

#include "reference/convolve.hpp"
#include "tests/kernels/convolve/fixture.hpp"
#include "tests/support/errors.hpp"

namespace troika::test::convolution {
namespace {

/// The same weights, as a filter that was not told that they are a column times a row.
Filter multiplied_out(const Filter& filter) {
  return {{filter.weights().begin(), filter.weights().end()}, filter.shape()};
}

/// Its one weight that is not zero is in the middle.
Filter scaling(double factor, int side) {
  std::vector<double> weights(side * side);
  weights[weights.size() / 2] = factor;
  return {weights, {side, side}};
}

class ConvolveValues : public ConvolveTest {
 protected:
  /// Both the device and the reference give what SciPy gives for twelve digits.
  void check_against_scipy(const Filter& filter, const ConvolveOptions& options,
                           const std::vector<double>& scipy) const {
    const Numbers digits{3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8};
    const std::vector<reference::Sum> sums = reference::convolve(digits, {3, 4}, filter, options);
    for (std::size_t i = 0; i < scipy.size(); ++i)
      EXPECT_NEAR(static_cast<double>(sums[i].value), scipy[i], 1e-8) << i;
    expect_right(kinds(), {image_of(digits, {3, 4}, filter, options)});
  }
};
TROIKA_ON_EVERY_DEVICE(ConvolveValues);

TEST_P(ConvolveValues, HasSciPysBordersAndAnchors) {
  const Filter even{{1, 2, 3, 4, 5, 6, 7, 8}, {2, 4}};
  const auto expect = [&](Border border, const std::vector<double>& convolved,
                          const std::vector<double>& correlated) {
    SCOPED_TRACE(static_cast<int>(border));
    check_against_scipy(even, {border, 2, false}, convolved);
    check_against_scipy(even, {border, 2, true}, correlated);
  };
  expect(Border::reflect, {126, 117, 107, 105, 185, 192, 203, 169, 164, 178, 198, 234},
         {72, 100, 78, 60, 202, 162, 162, 163, 174, 166, 195, 220});
  expect(Border::constant, {106, 117, 108, 93, 149, 192, 177, 130, 114, 151, 137, 138},
         {71, 87, 77, 72, 148, 146, 162, 135, 138, 148, 195, 156});
  expect(Border::nearest, {126, 117, 107, 94, 185, 192, 203, 192, 164, 178, 198, 252},
         {84, 100, 78, 60, 184, 162, 162, 163, 180, 166, 195, 220});
  expect(Border::mirror, {126, 117, 118, 107, 209, 192, 180, 172, 173, 188, 188, 180},
         {126, 116, 110, 107, 190, 180, 162, 143, 173, 160, 195, 180});
  expect(Border::wrap, {114, 117, 116, 107, 205, 192, 195, 190, 161, 155, 153, 167},
         {103, 109, 115, 117, 172, 165, 162, 163, 197, 182, 195, 192});
  // Two passes of SciPy's would differ: the second would see the border's value, and not a row of them
  // filtered.
  check_against_scipy(Filter::separable({1, 2}, {3, 4, 5}), {Border::constant, 2},
                      {107, 129, 119, 100, 153, 186, 201, 143, 102, 128, 142, 150});
}

TEST_P(ConvolveValues, HasSciPysNamedFilters) {
  check_against_scipy(Filter::gaussian(0.7), {},
                      {3.29805336, 3.05904021, 3.09702283, 2.45795694, 4.86082068, 5.07965072, 4.17843732,
                       4.87083111, 4.8218881, 4.46986467, 5.0147684, 6.79166566});
  check_against_scipy(Filter::box(3), {},
                      {3.66666667, 3.55555556, 3.22222222, 2.88888889, 4.33333333, 4.11111111, 4.33333333,
                       4.55555556, 5, 4.66666667, 5.44444444, 6.22222222});
  check_against_scipy(Filter::box(2), {.correlate = true},
                      {3, 2, 2.5, 2.5, 4, 4.5, 4, 3.25, 5, 5.5, 4.75, 5.25});
  check_against_scipy(Filter::sobel_x(), {}, {-2, 0, -3, -5, 4, -5, -1, 8, -2, -3, 12, 13});
  check_against_scipy(Filter::sobel_y(), {}, {14, 16, 9, 13, 8, 7, 11, 22, -6, -9, 2, 9});
  check_against_scipy(Filter::laplacian(), {}, {0, 13, -8, 8, 2, -25, 16, -7, -2, 10, -2, -5});
  check_against_scipy(Filter::sharpen(), {}, {3, -12, 12, -7, 3, 34, -14, 13, 7, -7, 7, 13});
}

TEST_P(ConvolveValues, RoundsIntegersToNearestEvenAndSaturates) {
  for (const Type type : {Type::u8, Type::u16}) {
    const long double top = reference::highest_of(type);
    const auto expect = [&](Type output, double factor, const Numbers& pixels, const Numbers& results) {
      // In rows that are aligned, and in rows that are not.
      Numbers image;
      Numbers expected;
      for (int i = 0; i < 22 * 96; ++i) {
        image.push_back(pixels[i % pixels.size()]);
        expected.push_back(results[i % pixels.size()]);
      }
      for (const int side : {1, 3, 5, 9}) {
        for (const Shape& shape : {Shape{22, 96}, {22, 24, 4}, {32, 22, 3}}) {
          expect_result({type, output}, image_of(image, shape, scaling(factor, side)), expected);
        }
      }
    };
    expect(type, 0.5, {1, 3, 5, 7, top}, {0, 2, 2, 4, (top + 1) / 2});
    expect(type, 0.25, {1, 3, 5}, {0, 1, 1});
    expect(type, 2, {0, 100, top / 2 - 0.5, top / 2 + 0.5, top}, {0, 200, top - 1, top, top});
    expect(type, -1, {0, 1, top}, {0, 0, 0});
    // Beyond every integer type that a conversion might pass through.
    expect(type, 0x1p70, {0, 1, top}, {0, top, top});
    expect(type, -0x1p70, {0, 1, top}, {0, 0, 0});
    expect(Type::f32, -1.5, {0, 1, top}, {0, -1.5, -1.5 * top});
  }
}

TEST_P(ConvolveValues, RoundsAnIntegerImageOnlyOnce) {
  // After either pass alone, these would be negative or beyond the type.
  const Filter steep =
      Filter::separable({-40, 0, 3, 0, 1, 0, -2, 0, 39}, {0.5, -30, 0, 1, 0, 0, 0, 30, -0.5});
  std::vector<Case> cases;
  for (const Filter& filter :
       {steep, Filter::sobel_x(), Filter::sharpen(), Filter::laplacian(), Filter::gaussian(1)}) {
    cases.push_back({{19, 37, 3}, filter, in_turn(cases.size())});
  }
  expect_right(kinds(), cases);
}

TEST_P(ConvolveValues, TakesTheBordersValueAsItIs) {
  std::vector<Case> cases;
  for (const double value : {0.0, -300.5, 70000.25, 0.1, double{NAN}, double{INFINITY}}) {
    for (const Filter& filter : {Filter::box(3), Filter::gaussian(1)})
      cases.push_back({{30, 32}, filter, {Border::constant, value}});
    if (value != 0.1) cases.push_back({{30, 32}, dense({3, 3}), {Border::constant, value}});
  }
  cases.push_back({{30, 32}, dense({3, 3}), {Border::nearest, NAN}});
  expect_right(kinds(), cases);
}

TEST_P(ConvolveValues, KeepsAllOfF64) {
  if (!has({Type::f64})) GTEST_SKIP() << "the device has no f64";
  const auto scale = [](Numbers& image) {
    for (long double& value : image) value *= 1e-200L;
  };
  const Filter huge{{1e300, -2e299, 3e298, 1e300}, {2, 2}};
  expect_right({{Type::f64}},
               {{.shape = {19, 36}, .filter = huge, .options = {Border::constant, 1e-200}, .edit = scale}});
}

TEST_P(ConvolveValues, KeepsNanAndInfinityWithinTheFiltersRectangle) {
  const auto spoil = [](Numbers& image) {
    image[0] = NAN;
    image[20 * 136 + 64] = NAN;
    image[31 * 136 + 127] = INFINITY;
    image.back() = -HUGE_VALL;
  };
  std::vector<Case> cases;
  for (const Filter& filter : {dense({1, 1}), dense({3, 3}), dense({7, 7}), dense({2, 5}), dense({6, 1}),
                               dense({3, 33}), dense({10, 10}), Filter::box(6), Filter::gaussian(1.2)}) {
    for (const Shape& shape : {Shape{41, 136}, {41, 34, 4}}) {
      cases.push_back({.shape = shape, .filter = filter, .options = {Border::nearest}, .edit = spoil});
    }
  }
  expect_right({floats, {Type::f64}}, cases);
}

TEST_P(ConvolveValues, GivesTheSameForAFilterPaddedWithZeros) {
  Numbers ramp(16 * 16);
  std::iota(ramp.begin(), ramp.end(), 0.0L);
  const auto padded = [](int side) {
    std::vector<double> weights(side * side);
    for (int i = 0; i < 9; ++i) weights[(side / 2 - 1 + i / 3) * side + side / 2 - 1 + i % 3] = i + 1;
    return Filter{weights, {side, side}};
  };
  for (const Border border : borders) {
    Numbers expected;
    for (const reference::Sum& sum : reference::convolve(ramp, {16, 16}, padded(3), {border}))
      expected.push_back(sum.value);
    for (const int side : {3, 9, 11, 13})
      expect_result(floats, image_of(ramp, {16, 16}, padded(side), {border}), expected);
  }
}

TEST_P(ConvolveValues, GivesTheSameForAFilterFoundToBeSeparable) {
  const Filter gapped = Filter::separable({0, -2, 0, 1, 0}, {0, 0, 3, -1, 0, 0.5});
  // Either factor alone is beyond f32, or lost in it.
  const Filter lopsided = Filter::separable({1e60, 2e60, 3e60, 1e60}, {1e-61, 3e-61, -1e-61, 1e-61});
  std::vector<Case> cases;
  for (const Filter& filter : {separable({9, 9}), separable({4, 13}), gapped, lopsided, scaling(0, 9)}) {
    cases.push_back({{19, 36}, filter, with(Border::constant)});
    cases.push_back({{19, 36}, multiplied_out(filter), in_turn(cases.size())});
  }
  expect_right({floats, {Type::f64}}, cases);
}

TEST(ConvolveFilter, KnowsWhetherItIsSeparable) {
  for (const Filter& filter :
       {Filter::gaussian(2.4), Filter::box(4), Filter::sobel_x(), Filter::sobel_y(), separable({7, 30}),
        dense({1, 5}), dense({5, 1}), Filter::separable({0, 1, -2}, {0, 0, 3, 4})}) {
    EXPECT_TRUE(filter.is_separable()) << to_string(filter.shape());
    EXPECT_TRUE(multiplied_out(filter).is_separable()) << to_string(filter.shape());
  }
  const Filter nearly{{1, 2, 2, 4 + 1e-12}, {2, 2}};
  const Filter small_but_not_zero{{1, 0, 0, 1e-20}, {2, 2}};
  for (const Filter& filter :
       {Filter::laplacian(), Filter::sharpen(), dense({2, 2}), nearly, small_but_not_zero}) {
    EXPECT_FALSE(filter.is_separable()) << filter.weights().back();
  }
}

TEST(ConvolveFilter, MultipliesAColumnByARow) {
  const Filter filter = Filter::separable({1, 2}, {3, 4, 5});
  EXPECT_EQ(filter.shape(), (Shape{2, 3}));
  EXPECT_EQ(std::vector(filter.weights().begin(), filter.weights().end()),
            (std::vector<double>{3, 4, 5, 6, 8, 10}));
}

TEST(ConvolveFilter, GaussianReachesFourSigmaAndSumsToOne) {
  for (const auto& [sigma, side] : {std::pair{0.0, 1}, {0.1, 1}, {0.125, 3}, {1.0, 9}, {2.4, 21}}) {
    const Filter filter = Filter::gaussian(sigma);
    EXPECT_EQ(filter.shape(), (Shape{side, side}));
    EXPECT_NEAR(std::accumulate(filter.weights().begin(), filter.weights().end(), 0.0), 1, 1e-14);
  }
}

TEST(ConvolveFilter, RefusesBadWeightsAndSizes) {
  EXPECT_TRUE(refuses("needs rows and columns", [] { return Filter{{1, 2}, {2}}; }));
  EXPECT_TRUE(refuses("at least one of each", [] { return Filter{{}, {0, 3}}; }));
  EXPECT_TRUE(refuses("needs 4 weights, but 3", [] { return Filter{{1, 2, 3}, {2, 2}}; }));
  EXPECT_TRUE(refuses("weight at (1, 0) is nan", [] { return Filter{{1, 2, NAN, 4}, {2, 2}}; }));
  EXPECT_TRUE(refuses("at least one of each", [] { return Filter::separable({}, {1}); }));
  EXPECT_TRUE(refuses("row_weights[1] is inf", [] { return Filter::separable({1}, {1, INFINITY}); }));
  EXPECT_TRUE(refuses("overflows", [] { return Filter::separable({1e200}, {1e200}); }));
  for (const double sigma : {-1.0, 1e9, double{NAN}}) {
    EXPECT_TRUE(refuses("sigma must be from 0", [&] { return Filter::gaussian(sigma); }));
  }
  for (const int side : {0, -3, 100000}) {
    EXPECT_TRUE(refuses("side must be from 1", [&] { return Filter::box(side); }));
  }
}

}  // namespace
}  // namespace troika::test::convolution
