#include "troika/convolve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "reference/convolve.hpp"
#include "reference/random.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/guarded.hpp"
#include "tests/support/instruction_sets.hpp"
#include "troika/copy.hpp"

namespace troika::test {
namespace {

using Values = std::vector<float>;

constexpr std::array borders{Border::reflect, Border::constant, Border::nearest, Border::mirror,
                             Border::wrap};

/// The image that the results from SciPy belong to.
const Values digits{3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8};

Filter random_filter(const Shape& shape, std::uint64_t seed = 1) {
  const Values weights = reference::random_floats(shape.size(), seed);
  return {{weights.begin(), weights.end()}, shape};
}

/// An image and a filter, with the result in high precision.
struct Case {
  Case(Values pixels, const Shape& extents, Filter weights, const ConvolveOptions& chosen = {})
      : image{std::move(pixels)}, shape{extents}, filter{std::move(weights)}, options{chosen} {
    expected.reserve(image.size());
    for (std::int64_t i = 0; i < shape.size(); ++i) {
      expected.push_back(reference::convolve_element(image, shape, filter, options, i));
    }
  }

  Case(const Shape& extents, const Shape& filter_shape, Border border = Border::reflect,
       bool correlate = false)
      : Case{reference::random_floats(extents.size(), extents.size()),
             extents,
             random_filter(filter_shape),
             {border, 0.75, correlate}} {}

  /// Holds each element to the documented bound.
  void expect(const Values& result) const {
    ASSERT_EQ(result.size(), expected.size());
    const double bound = 0x1p-24 * static_cast<double>(filter.shape().size() + 2);
    for (std::size_t i = 0; i < result.size(); ++i) {
      if (expected[i].error_of(result[i]) <= bound) continue;
      const std::size_t row = shape.size() / shape[0];
      FAIL() << fmt::format("image {}, filter {}, border {}, correlate {}: value {} of row {} is {}, not {}",
                            to_string(shape), to_string(filter.shape()), static_cast<int>(options.border),
                            options.correlate, i % row, i / row, result[i],
                            static_cast<double>(expected[i].value));
    }
  }

  Values image;
  Shape shape;
  Filter filter;
  ConvolveOptions options;
  std::vector<reference::Sum> expected;
};

class Convolve : public DeviceTest {
 protected:
  Values filtered(const Values& image, const Shape& shape, const Filter& filter,
                  const ConvolveOptions& options = {}, Layout from = {}, Layout to = {}) const {
    const Guarded output{queue(), Type::f32, shape, to};
    convolve(queue(), Guarded{queue(), image, shape, from}, filter, output, options);
    return output.read<float>();
  }

  void check(const Case& test, Layout from = {}, Layout to = {}) const {
    test.expect(filtered(test.image, test.shape, test.filter, test.options, from, to));
  }

  /// Both the device and the reference give what SciPy gives for `digits`.
  void check_against_scipy(const Filter& filter, const ConvolveOptions& options,
                           const std::vector<double>& scipy) const {
    const Case test{digits, {3, 4}, filter, options};
    for (std::size_t i = 0; i < scipy.size(); ++i) {
      EXPECT_NEAR(static_cast<double>(test.expected[i].value), scipy[i], 1e-8) << i;
    }
    check(test);
  }
};

TEST_P(Convolve, HasSciPysBordersAndAnchors) {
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
}

TEST_P(Convolve, HasSciPysNamedFilters) {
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
  check_against_scipy(Filter::sharpen(), {}, {3, -12, 12, -7, 3, 34, -14, 13, 7, -7, 7, 13});
}

TEST_P(Convolve, TakesEveryBorderWithEveryKindOfFilter) {
  for (const Shape& filter :
       {Shape{1, 1}, {2, 2}, {3, 3}, {4, 4}, {5, 5}, {7, 7}, {9, 9}, {1, 6}, {6, 1}, {3, 8}}) {
    for (const Border border : borders) {
      for (const bool correlate : {false, true}) check(Case{{19, 36}, filter, border, correlate});
    }
  }
}

TEST_P(Convolve, JoinsTilesWithoutSeams) {
  for (const int side : {3, 5, 7, 9, 10}) check(Case{{139, 392}, {side, side}, borders[side % 5]});
  check(Case{{70, 2600}, {3, 4}, Border::wrap});
  check(Case{{40, 900, 3}, {2, 5}, Border::mirror});
}

TEST_P(Convolve, TakesSidesAroundThoseOfVectorsAndTiles) {
  for (const int side : {3, 7}) {
    for (const int width : {1, 2, 3, 4, 5, 8, 15, 16, 17, 63, 64, 65, 124, 127, 128, 129, 132, 256, 260}) {
      for (const int height : {9, 18}) check(Case{{height, width}, {side, side}, borders[width % 5]});
    }
    for (const int height : {1, 2, 3, 4, 5, 7, 8, 31, 32, 33, 63, 64, 65, 129}) {
      for (const int width : {12, 20}) check(Case{{height, width}, {side, side}, borders[height % 5]});
    }
  }
}

TEST_P(Convolve, TakesSidesAroundThoseWhereAGpuChangesItsPath) {
  for (const Border border : borders) {
    // The smallest image for the window kernel, whose last threads reach furthest beyond the edge.
    for (const Shape& image : {Shape{17, 18}, {18, 17}, {18, 18}, {25, 21}})
      check(Case{image, {9, 9}, border});
  }
  // The smallest with a tile that needs no border.
  for (const Shape& image : {Shape{67, 260}, {68, 256}, {68, 260}})
    check(Case{image, {9, 9}, Border::constant});
}

TEST_P(Convolve, TakesLargeFilters) {
  for (const Shape& filter : {Shape{15, 15}, {32, 32}, {33, 31}, {2, 65}, {70, 3}}) {
    check(Case{{35, 41}, filter, borders[filter.size() % 5]});
  }
  check(Case{{6, 7, 3}, {34, 67}, Border::mirror});
  check(Case{{5, 40}, {1, 2500}, Border::wrap});
  check(Case{{40, 5}, {700, 2}, Border::reflect});
}

TEST_P(Convolve, TakesAFilterLargerThanTheImage) {
  for (const Border border : borders) {
    for (const Shape& shape : {Shape{1, 1}, {1, 4}, {4, 1}, {2, 4}, {3, 2, 2}}) {
      for (const Shape& filter : {Shape{9, 9}, {12, 21}}) check(Case{shape, filter, border});
    }
  }
  EXPECT_EQ(filtered({7}, {1, 1}, {std::vector<double>(25, 1), {5, 5}}, {.border = Border::mirror}),
            Values{175});
}

TEST_P(Convolve, FiltersEachChannelOnItsOwn) {
  for (const int channels : {1, 2, 3, 4, 5, 67}) {
    for (const Border border : borders) check(Case{{9, 23, channels}, {3, 4}, border});
  }
  check(Case{{3, 4, 3001}, {3, 5}});
  EXPECT_EQ(filtered(Values(5, 1), {1, 1, 5}, Filter::box(1)), Values(5, 1));
}

TEST_P(Convolve, IsRightUnderEveryInstructionSet) {
  std::vector<Case> tests;
  for (int rows = 1; rows <= 10; ++rows)
    tests.emplace_back(Shape{21, 150}, Shape{rows, 3}, borders[rows % 5]);
  tests.emplace_back(Shape{37, 67, 3}, Shape{7, 7});
  // A CPU applies these in pieces: by rows, and by parts of a row.
  tests.emplace_back(Shape{5, 70}, Shape{900, 2});
  tests.emplace_back(Shape{5, 2, 900}, Shape{2, 12});
  for_each_instruction_set(queue(), [&] {
    for (const Case& test : tests) check(test);
  });
}

TEST_P(Convolve, TakesRandomShapesAndLayouts) {
  std::mt19937 random{11};
  const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
  for (int trial = 0; trial < 80; ++trial) {
    const Case test{{1 + below(40), 1 + below(70), 1 + below(3)},
                    {1 + below(9), 1 + below(9)},
                    borders[below(5)],
                    below(2) == 0};
    check(test, {below(5), below(5)}, {below(5), below(5)});
  }
}

TEST_P(Convolve, TakesPaddedAndUnalignedRows) {
  for (const int width : {132, 133}) {
    const Case test{{37, width}, {5, 5}};
    for (const Layout layout : {Layout{1, 0}, {0, 1}, {0, 3}, {4, 4}, {4, 3}}) {
      check(test, layout, {});
      check(test, {}, layout);
      check(test, layout, layout);
    }
  }
}

// A CPU writes a result that its caches cannot hold with streaming stores, if its rows are aligned.
TEST_P(Convolve, FiltersALargeImage) {
  const Shape shape{1030, 2100};
  const Values image = reference::random_floats(shape.size(), 3);
  Values shifted(image.size());
  std::rotate_copy(image.begin(), image.begin() + shape[1], image.end(), shifted.begin());
  const Filter from_below{{0, 1, 0, 0, 0, 0, 0, 0, 0}, {3, 3}};
  for (const int padding : {0, 12}) {
    EXPECT_TRUE(filtered(image, shape, from_below, {.border = Border::wrap}, {}, {0, padding}) == shifted);
  }
}

TEST_P(Convolve, TakesStridedViews) {
  const Case test{{12, 20, 3}, {3, 4}};
  const Array dense = queue().upload(test.image, test.shape);
  const auto views = [&] {
    return std::vector{Array{device(), Type::f32, {3, 12, 20}}.permuted({1, 2, 0}),
                       Array{device(), Type::f32, {12, 20, 3}}.flipped(0),
                       Array{device(), Type::f32, {12, 20, 4}}.sliced(2, 0, 3),
                       Array{device(), Type::f32, {24, 20, 3}}.sliced(0, 1, 24, 2)};
  };
  for (const Array& image : views()) {
    for (const Array& output : views()) {
      copy(queue(), dense, image);
      fill(queue(), NAN, output);
      convolve(queue(), image, test.filter, output);
      const Guarded result{queue(), Type::f32, test.shape};
      copy(queue(), output, result);
      test.expect(result.read<float>());
    }
  }
}

TEST_P(Convolve, TakesAnOutputThatOverlapsTheImage) {
  const Case test{{70, 132}, {5, 5}};
  for (const int first : {0, 1, 2}) {
    const Array memory{device(), Type::f32, {72, 132}};
    const Array image = memory.sliced(0, 1, 71);
    const Array output = memory.sliced(0, first, first + 70);
    queue().upload(test.image, image);
    convolve(queue(), image, test.filter, output);
    test.expect(queue().download<float>(output));
  }
}

TEST_P(Convolve, KeepsNanAndInfinityWithinTheFiltersRectangle) {
  const Shape shape{41, 136};
  Values image = reference::random_floats(shape.size(), 5);
  image[0] = NAN;
  image[20 * 136 + 64] = NAN;
  image[31 * 136 + 127] = INFINITY;
  image.back() = -INFINITY;
  for (const Shape& filter : {Shape{1, 1}, {3, 3}, {7, 7}, {2, 5}, {6, 1}, {3, 33}}) {
    check(Case{image, shape, random_filter(filter), {.border = Border::nearest}});
  }
  check(Case{Values(30 * 32, 1), {30, 32}, random_filter({3, 3}), {Border::constant, NAN}});
}

TEST_P(Convolve, GivesTheSameForAFilterPaddedWithZeros) {
  Values ramp(16 * 16);
  std::iota(ramp.begin(), ramp.end(), 0.0F);
  const auto padded = [](int side) {
    std::vector<double> weights(side * side);
    for (int i = 0; i < 9; ++i) weights[(side / 2 - 1 + i / 3) * side + side / 2 - 1 + i % 3] = i + 1;
    return Filter{weights, {side, side}};
  };
  for (const Border border : borders) {
    const Values expected = filtered(ramp, {16, 16}, padded(3), {border});
    for (const int side : {9, 11, 13}) EXPECT_EQ(filtered(ramp, {16, 16}, padded(side), {border}), expected);
  }
}

TEST_P(Convolve, TakesMoreTilesThanAGridHasRows) {
  constexpr int rows = 65535 * 64 + 1;
  const Values ones(rows, 1);
  EXPECT_TRUE(filtered(ones, {rows, 1}, Filter::box(1)) == ones);
}

TEST_P(Convolve, KeepsTheWeightsOfTwoQueuesApart) {
  const Shape shape{40, 128};
  const Values pixels = reference::random_floats(shape.size(), 6);
  const Array image = queue().upload(pixels, shape);
  const std::array queues{queue(), Queue{device()}};
  for (const int side : {4, 7}) {
    std::vector<Case> tests;
    std::vector<Guarded> outputs;
    for (int i = 0; i < 6; ++i) {
      tests.emplace_back(pixels, shape, random_filter({side, side}, i));
      outputs.emplace_back(queues[i % 2], Type::f32, shape);
    }
    for (int i = 0; i < 6; ++i) convolve(queues[i % 2], image, tests[i].filter, outputs[i]);
    for (int i = 0; i < 6; ++i) tests[i].expect(outputs[i].read<float>());
  }
}

TEST_P(Convolve, ReplaysFromAGraphThatOutlivesItsFilter) {
  const Case test{{20, 24}, {5, 5}};
  const Guarded image{queue(), Type::f32, test.shape};
  const Graph graph{device(),
                    [&](const Queue& recorder) { convolve(recorder, image, random_filter({5, 5}), image); }};
  for (int replay = 0; replay < 2; ++replay) {
    queue().upload(test.image, image.array());
    queue().replay(graph);
    test.expect(image.read<float>());
  }
}

TEST_P(Convolve, TakesAnEmptyImage) {
  for (const Shape& shape : {Shape{0, 5}, {5, 0}, {5, 5, 0}})
    EXPECT_EQ(filtered({}, shape, Filter::box(3)), Values{});
}

TEST_P(Convolve, RefusesWhatItCannotDo) {
  const Array image{device(), Type::f32, {4, 6}};
  const Array row = image.selected(0, 0);
  const Array bytes{device(), Type::u8, {4, 6}};
  const auto call = [&](const Array& from, const Array& to, const ConvolveOptions& options = {}) {
    return [=, this] { convolve(queue(), from, Filter::box(3), to, options); };
  };
  EXPECT_TRUE(refuses("image has shape (6,)", call(row, row)));
  EXPECT_TRUE(refuses("output has shape (6, 4)", call(image, image.transposed())));
  EXPECT_TRUE(refuses("cannot be written", call(image, row.broadcast_to({4, 6}))));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "image is u8", call(bytes, image)));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "output is u8", call(image, bytes)));
  EXPECT_TRUE(refuses("border 5 is not a Border", call(image, image, {.border = Border{5}})));
  EXPECT_TRUE(
      refuses("border_value is complex", call(image, image, {.border_value = std::complex{0.0, 1.0}})));
  EXPECT_TRUE(
      refuses("beyond the range of f32", [&] { convolve(queue(), image, {{1e300}, {1, 1}}, image); }));
}

TROIKA_ON_EVERY_DEVICE(Convolve);

TEST(Filter, GaussianReachesFourSigmaAndSumsToOne) {
  for (const auto& [sigma, side] : {std::pair{0.0, 1}, {0.1, 1}, {0.125, 3}, {1.0, 9}, {2.4, 21}}) {
    const Filter filter = Filter::gaussian(sigma);
    EXPECT_EQ(filter.shape(), (Shape{side, side}));
    EXPECT_NEAR(std::accumulate(filter.weights().begin(), filter.weights().end(), 0.0), 1, 1e-14);
  }
}

TEST(Filter, RefusesBadWeightsAndSizes) {
  EXPECT_TRUE(refuses("needs rows and columns", [] { return Filter{{1, 2}, {2}}; }));
  EXPECT_TRUE(refuses("at least one of each", [] { return Filter{{}, {0, 3}}; }));
  EXPECT_TRUE(refuses("needs 4 weights, but 3", [] { return Filter{{1, 2, 3}, {2, 2}}; }));
  EXPECT_TRUE(refuses("weight at (1, 0) is nan", [] { return Filter{{1, 2, NAN, 4}, {2, 2}}; }));
  for (const double sigma : {-1.0, 1e9, double{NAN}}) {
    EXPECT_TRUE(refuses("sigma must be from 0", [&] { return Filter::gaussian(sigma); }));
  }
  for (const int side : {0, -3, 100000}) {
    EXPECT_TRUE(refuses("side must be from 1", [&] { return Filter::box(side); }));
  }
}

}  // namespace
}  // namespace troika::test
