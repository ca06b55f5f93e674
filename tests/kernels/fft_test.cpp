#include "troika/fft.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "reference/fft.hpp"
#include "reference/random.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/guarded.hpp"
#include "tests/support/instruction_sets.hpp"
#include "troika/copy.hpp"

namespace troika::test {
namespace {

using Values = std::vector<std::complex<float>>;
using Exact = std::vector<reference::Complex>;

/// The documented bound on the relative error of a transform of `points` values.
double error_bound(std::int64_t points) { return 0x1p-23 * std::sqrt(std::log2(points)); }

void expect_close(const Values& result, const Exact& expected, double bound) {
  ASSERT_EQ(result.size(), expected.size());
  EXPECT_LE(reference::relative_error(result, expected), bound);
}

/// Random input, with its transform in high precision.
struct Case {
  explicit Case(const Shape& extents, FftOptions chosen = {})
      : shape{extents},
        options{std::move(chosen)},
        input{reference::random_complex(shape.size(), shape.size())},
        expected{reference::fft(input, shape, options)} {}

  void expect(const Values& result) const {
    SCOPED_TRACE(
        fmt::format("shape {}, axes {}, inverse {}", to_string(shape), options.axes, options.inverse));
    std::int64_t points = options.axes.empty() ? shape[-1] : 1;
    for (const int axis : options.axes) points *= shape[axis];
    expect_close(result, expected, error_bound(points));
  }

  Shape shape;
  FftOptions options;
  Values input;
  Exact expected;
};

class Fft : public DeviceTest {
 protected:
  void check_apart(const Case& test, Layout from = {}, Layout to = {}) const {
    const Guarded input{queue(), test.input, test.shape, from};
    const Guarded output{queue(), Type::c32, test.shape, to};
    fft(queue(), input, output, test.options);
    test.expect(output.read<std::complex<float>>());
  }

  void check_in_place(const Case& test, Layout layout = {}) const {
    SCOPED_TRACE("in place");
    const Guarded data{queue(), test.input, test.shape, layout};
    fft(queue(), data, data, test.options);
    test.expect(data.read<std::complex<float>>());
  }

  void check(const Case& test) const {
    check_apart(test);
    check_in_place(test);
  }

  Values transformed(const Values& values, const Shape& shape, const FftOptions& options = {}) const {
    const Guarded output{queue(), Type::c32, shape};
    fft(queue(), Guarded{queue(), values, shape}, output, options);
    return output.read<std::complex<float>>();
  }
};

TEST_P(Fft, MatchesNumPy) {
  const Values input{1, {2, 1}, -1, {0, 4}, 3, 0, {1, -2}, 5};
  const Exact numpy{{11, 3},  {8.48528137, 2},  {1, 5},  {-5.41421356, 2.24264069},
                    {-3, -7}, {-8.48528137, 2}, {7, -1}, {-2.58578644, -6.24264069}};
  expect_close(transformed(input, {8}), numpy, error_bound(8));
  EXPECT_LT(reference::relative_error(Values(numpy.begin(), numpy.end()), reference::fft(input, {8})), 1e-7);
}

TEST_P(Fft, TransformsEveryLength) {
  // These references take seconds, so all devices share them.
  static const std::vector<Case> tests = [] {
    std::vector<Case> all;
    for (std::int64_t length = 1; length <= 1 << 21; length *= 2) all.emplace_back(Shape{length});
    return all;
  }();
  for (const Case& test : tests) check(test);
}

TEST_P(Fft, InvertsEveryLength) {
  for (std::int64_t length = 1; length <= 1 << 17; length *= 2) check(Case{{2, length}, {.inverse = true}});
}

TEST_P(Fft, TakesBatchesThatFillNoBlock) {
  for (std::int64_t length = 2; length <= 4096; length *= 2) {
    for (const std::int64_t batch : {std::int64_t{3}, std::int64_t{17}, 32768 / length + 1}) {
      check(Case{{batch, length}});
    }
  }
}

TEST_P(Fft, TransformsAnOuterAxis) {
  for (std::int64_t length = 2; length <= 2048; length *= 2) {
    for (const int inner : {2, 3, 16, 37})
      check(Case{{2, length, inner}, {.inverse = inner == 3, .axes = {1}}});
  }
  check(Case{{4, 5001}, {.axes = {0}}});
  check(Case{{256, 259}, {.axes = {0}}});
}

TEST_P(Fft, TransformsALongOuterAxis) {
  check(Case{{4096, 19}, {.axes = {0}}});
  check(Case{{2, 8192, 5}, {.inverse = true, .axes = {1}}});
  check(Case{{16384, 16}, {.axes = {0}}});
  check(Case{{1 << 17, 3}, {.axes = {0}}});
}

TEST_P(Fft, TransformsAnySetOfAxes) {
  for (const std::vector<int>& axes : {std::vector{0}, {1}, {2}, {0, 1}, {2, 0}, {-1, -2}, {0, 1, 2}}) {
    for (const bool inverse : {false, true}) check(Case{{8, 32, 16}, {inverse, axes}});
  }
  check(Case{{3, 16, 5, 64, 7}, {.axes = {1, 3}}});
  check(Case{{256, 512}, {.axes = {0, 1}}});
}

TEST_P(Fft, IsRightUnderEveryInstructionSet) {
  std::vector<Case> tests;
  for (std::int64_t length = 2; length <= 1 << 16; length *= 2) {
    tests.emplace_back(Shape{length <= 512 ? 19 : 1, length}, FftOptions{.inverse = length % 3 == 1});
    if (length <= 1024) tests.emplace_back(Shape{length, 21}, FftOptions{length % 3 == 2, {0}});
  }
  tests.emplace_back(Shape{8192, 3}, FftOptions{.axes = {0}});
  for_each_instruction_set(queue(), [&] {
    for (const Case& test : tests) check_apart(test);
  });
}

TEST_P(Fft, TakesRandomShapesAndLayouts) {
  std::mt19937 random{7};
  const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
  for (int trial = 0; trial < 60; ++trial) {
    const Shape shape{1 + below(5), 1 << below(10), below(2) == 0 ? 1 : 1 + below(24)};
    const Case test{shape, {.inverse = below(2) == 0, .axes = {1}}};
    check_apart(test, {below(9), below(2)}, {below(9), below(2)});
    check_in_place(test, {below(9), below(2)});
  }
}

TEST_P(Fft, TakesUnalignedArrays) {
  for (const Shape& shape : {Shape{5, 64}, Shape{5, 1024}, Shape{1, 65536}}) {
    const Case test{shape};
    check_apart(test, {.offset = 1}, {});
    check_apart(test, {}, {.offset = 3});
    check_in_place(test, {.offset = 1});
  }
}

// A CPU writes a result that its caches cannot hold with streaming stores, if it is aligned.
TEST_P(Fft, TransformsALargeBatch) {
  const Case rows{{1031, 1024}};
  check_apart(rows);
  check_apart(rows, {}, {.offset = 1});
  check_apart(Case{{16, 65544}, {.axes = {0}}});
}

TEST_P(Fft, TakesStridedViews) {
  const Case test{{16, 64}};
  const Array dense = queue().upload(test.input, test.shape);
  const auto views = [&] {
    return std::vector{Array{device(), Type::c32, {64, 16}}.transposed(),
                       Array{device(), Type::c32, {16, 64}}.flipped(1),
                       Array{device(), Type::c32, {16, 192}}.sliced(1, 1, 192, 3)};
  };
  for (const Array& input : views()) {
    for (const Array& output : views()) {
      copy(queue(), dense, input);
      fill(queue(), NAN, output);
      fft(queue(), input, output);
      const Guarded result{queue(), Type::c32, test.shape};
      copy(queue(), output, result);
      test.expect(result.read<std::complex<float>>());
    }
  }
}

TEST_P(Fft, TakesABroadcastInput) {
  const Guarded output{queue(), Type::c32, {2, 4}};
  fft(queue(), queue().upload(Values{1, 3}, {2, 1}).broadcast_to({2, 4}), output);
  EXPECT_EQ(output.read<std::complex<float>>(), (Values{4, 0, 0, 0, 12, 0, 0, 0}));
}

TEST_P(Fft, TakesAnOutputThatOverlapsTheInput) {
  const Case test{{4, 1024}};
  for (const int shift : {-1024, -1, 1, 1024}) {
    const Array memory{device(), Type::c32, {6 * 1024}};
    const auto at = [&](int first) { return memory.sliced(0, first, first + 4096).reshaped(test.shape); };
    queue().upload(test.input, at(1024));
    fft(queue(), at(1024), at(1024 + shift));
    test.expect(queue().download<std::complex<float>>(at(1024 + shift)));
  }
}

TEST_P(Fft, LeavesItsInputAloneAndRoundTrips) {
  for (const Shape& shape : {Shape{64, 64}, Shape{2, 1 << 15}}) {
    const Values values = reference::random_complex(shape.size(), 1);
    const Guarded input{queue(), values, shape};
    const Guarded output{queue(), Type::c32, shape};
    fft(queue(), input, output, {.axes = {0, 1}});
    fft(queue(), output, output, {.inverse = true, .axes = {0, 1}});
    EXPECT_TRUE(input.read<std::complex<float>>() == values);
    expect_close(output.read<std::complex<float>>(), {values.begin(), values.end()},
                 2 * error_bound(shape.size()));
  }
}

TEST_P(Fft, TurnsAnImpulseIntoAPlaneWave) {
  constexpr int rows = 8;
  constexpr int columns = 128;
  Values impulse(rows * columns);
  impulse[columns + 1] = 1;
  Exact wave;
  for (int u = 0; u < rows; ++u) {
    for (int v = 0; v < columns; ++v) {
      wave.push_back(
          std::polar(1.0L, -2 * std::numbers::pi_v<long double> * (1.0L * u / rows + 1.0L * v / columns)));
    }
  }
  expect_close(transformed(impulse, {rows, columns}, {.axes = {0, 1}}), wave, error_bound(rows * columns));
}

TEST_P(Fft, PassesOverAxesOfLengthOne) {
  const Values sums{10, {-2, 2}, -2, {-2, -2}};
  EXPECT_EQ(transformed({1, 2, 3, 4}, {1, 4}, {.axes = {0, 1}}), sums);
  EXPECT_EQ(transformed({1, 2, 3, 4}, {4, 1}, {.axes = {0, 1}}), sums);
  EXPECT_EQ(transformed({5}, {1}), Values{5});
}

TEST_P(Fft, TakesMoreTransformsThanAGridHasRows) {
  Values expected(2 * 65536);
  for (std::size_t i = 0; i < expected.size(); i += 2) expected[i] = 2;
  EXPECT_TRUE(transformed(Values(2 * 65536, 1), {65536, 2}) == expected);
  check(Case{{65537, 2, 2}, {.axes = {1}}});
}

TEST_P(Fft, KeepsANanWithinItsOwnTransform) {
  for (const int length : {8, 1024}) {
    Values values(5 * length, 1);
    values[2 * length + 3] = NAN;
    const Values result = transformed(values, {5, length});
    for (int i = 0; i < 5 * length; ++i) ASSERT_EQ(std::isnan(std::norm(result[i])), i / length == 2) << i;
  }
}

TEST_P(Fft, InvertsToARealSignalExactly) {
  EXPECT_EQ(transformed({10, {-2, 2}, -2, {-2, -2}}, {4}, {.inverse = true}), (Values{1, 2, 3, 4}));
}

TEST_P(Fft, GivesTheSameBitsEachTime) {
  const Values values = reference::random_complex(1 << 16, 2);
  for (const Shape& shape : {Shape{64, 1024}, Shape{1 << 16}}) {
    EXPECT_TRUE(transformed(values, shape) == transformed(values, shape));
  }
}

TEST_P(Fft, ReplaysFromAGraph) {
  const Case test{{1 << 16}};
  const Guarded data{queue(), Type::c32, test.shape};
  const Graph graph{device(), [&](const Queue& recorder) { fft(recorder, data, data); }};
  for (int replay = 0; replay < 2; ++replay) {
    queue().upload(test.input, data.array());
    queue().replay(graph);
    test.expect(data.read<std::complex<float>>());
  }
}

TEST_P(Fft, TakesAnEmptyBatch) { EXPECT_EQ(transformed({}, {0, 8}), Values{}); }

TEST_P(Fft, RefusesWhatItCannotDo) {
  const auto call = [&](const Shape& shape, const FftOptions& options = {}) {
    return [=, this] {
      const Array data{device(), Type::c32, shape};
      fft(queue(), data, data, options);
    };
  };
  EXPECT_TRUE(throws(ErrorCode::unsupported, "pad it to 1024", call({1000})));
  EXPECT_TRUE(refuses("is empty", call({4, 0})));
  EXPECT_TRUE(refuses("no axis to transform", call({})));
  EXPECT_TRUE(refuses("has no axis 2", call({4, 4}, {.axes = {2}})));
  EXPECT_TRUE(refuses("has no axis -3", call({4, 4}, {.axes = {-3}})));
  EXPECT_TRUE(refuses("axis 1 is given twice", call({4, 4}, {.axes = {1, -1}})));

  const Array data{device(), Type::c32, {2, 8}};
  const Array real{device(), Type::f32, {2, 8}};
  EXPECT_TRUE(throws(ErrorCode::unsupported, "input is f32", [&] { fft(queue(), real, data); }));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "output is f32", [&] { fft(queue(), data, real); }));
  EXPECT_TRUE(refuses("output has shape (8, 2)", [&] { fft(queue(), data, data.transposed()); }));
  EXPECT_TRUE(
      refuses("cannot be written", [&] { fft(queue(), data, data.selected(0, 0).broadcast_to({2, 8})); }));
}

TROIKA_ON_EVERY_DEVICE(Fft);

}  // namespace
}  // namespace troika::test
