// Transforms of every length, along any axes, in any views.
#include <cmath>
#include <random>

#include "tests/kernels/fft/fixture.hpp"
#include "tests/support/large.hpp"
#include "tests/support/trials.hpp"
#include "troika/copy.hpp"

namespace troika::test::fourier {
namespace {

using enum Job;

class FftLengths : public FftTest {};
TROIKA_ON_EVERY_DEVICE(FftLengths);

TEST_P(FftLengths, AllUpTo512) {
  std::vector<Case> cases;
  for (int length = 1; length <= 512; ++length)
    cases.push_back({{1 + length % 3 / 2 + 100 / length, length}});
  expect_right(kinds(), cases);
}

TEST_P(FftLengths, AllUpTo130AlongAnOuterAxis) {
  constexpr std::array lanes{2, 3, 16, 7, 37};
  std::vector<Case> cases;
  for (int length = 1; length <= 130; ++length) {
    cases.push_back({{1 + length % 2, length, lanes[length % lanes.size()]}, {1}});
  }
  expect_right_in_turn(kinds(), cases, 3);
}

TEST_P(FftLengths, PowersOfEachRadix) {
  std::vector<Case> cases;
  for (const int radix : {2, 3, 5, 7}) {
    for (int length = radix; length <= 1 << 16; length *= radix) {
      if (length > 512) cases.push_back({{length < 10'000 ? 3 : 1, length}});
    }
  }
  expect_right_in_turn(kinds(), cases, 2);
}

TEST_P(FftLengths, Familiar) {
  expect_right(kinds(), {{{9, 1000}}, {{9, 1009}}, {{3, 2018}}, {{3, 2187}}, {{5, 4096}}, {{44'100}}});
}

TEST_P(FftLengths, Random) {
  std::mt19937 random{6};
  std::vector<Case> cases;
  for (int trial = 0; trial < 32; ++trial) {
    const unsigned least = 512U << trial % 6;
    cases.push_back({{1 + random() % 2, least + random() % least}});
  }
  expect_right_in_turn(kinds(), cases);
}

TEST_P(FftLengths, RandomWithSmallFactors) {
  constexpr std::array factors{2, 2, 3, 5, 7};
  std::mt19937 random{7};
  std::vector<Case> cases;
  for (int trial = 0; trial < 32; ++trial) {
    int length = 1;
    while (length < 512 << trial % 6) length *= factors[random() % factors.size()];
    cases.push_back({{1 + random() % 2, length}});
  }
  expect_right_in_turn(kinds(), cases, 2);
}

// Bluestein's convolution for 2^k + 1 points just fits in 2^(k + 1).
TEST_P(FftLengths, BesidePowersOfTwo) {
  std::vector<Case> cases;
  for (int power = 1024; power <= 16'384; power *= 2) {
    for (const int step : {-1, 1, 2}) cases.push_back({{power + step}});
  }
  expect_right_in_turn(kinds(), cases, 2);
}

TEST_P(FftLengths, LongPrimes) {
  expect_right({{Type::c32}}, {{{65'537}}});
  expect_right_in_turn(kinds(), {{{2, 10'007}}, {{2 * 10'007}}, {{16'381}}, {{4099, 3}, {0}}}, 3);
}

TEST_P(FftLengths, WithSeveralPrimeFactorsAbove7) {
  expect_right_in_turn(kinds(),
                       {{{101 * 103}},
                        {{127 * 251}},
                        {{2 * 61 * 67}},
                        {{11 * 13 * 17 * 19}},
                        {{11 * 4096}},
                        {{1009 * 30}},
                        {{89 * 97, 3}, {0}}},
                       3);
}

TEST_P(FftLengths, LongAndReal) {
  expect_right_in_turn(kinds({forward, inverse}, {Type::f32, Type::f64}),
                       {{{3, 19'683}}, {{2, 2 * 19'683}}, {{99'225}}, {{1 << 17}}, {{3, 2 * 8209}}}, 2);
}

TEST_P(FftLengths, LongAlongAnOuterAxis) {
  expect_right_in_turn(kinds(),
                       {{{4096, 19}, {0}},
                        {{2, 8192, 5}, {1}},
                        {{6561, 16}, {0}},
                        {{44'100, 2}, {0}},
                        {{1009, 33}, {0}},
                        {{1000, 64}, {0}}},
                       3);
}

// These go through in groups of lanes, of which the last is smaller, or work in the output or the spectrum.
TEST_P(FftLengths, LongAndRealWithLittleWorkspace) {
  expect_right(kinds({forward, inverse, filter}, {Type::f32}), {{{16'384, 5}, {0}},
                                                                {{16'384, 4}, {0, 1}},
                                                                {{2, 40'000}, {0, 1}},
                                                                {{2 * 8209, 2}, {0}},
                                                                {{8209, 4}, {0, 1}}});
}

TEST_P(FftLengths, AsLargeAsAMillion) { expect_right({{Type::c32}}, {{{1 << 20}}}); }

/// Lengths for three passes. The reference takes up to minutes for one, so each is a test of its own.
class FftLargeLengths : public FftTest {
 protected:
  void expect_right_if_large(const std::vector<Kind>& kinds, const Case& test) const {
    if (const auto reason = why_not_large(device(), std::size_t{1} << 30)) GTEST_SKIP() << *reason;
    if (kinds.empty()) GTEST_SKIP() << "the device has no f64";
    expect_right(kinds, {test});
  }
};
TROIKA_ON_EVERY_DEVICE(FftLargeLengths);

TEST_P(FftLargeLengths, Prime) { expect_right_if_large(kinds(), {{1'048'573}}); }
TEST_P(FftLargeLengths, PowerOfTwo) { expect_right_if_large(kinds({forward}, {Type::c32}), {{1 << 24}}); }
TEST_P(FftLargeLengths, PowerOfThree) {
  expect_right_if_large(kinds({forward}, {Type::f32}), {{14'348'907}});
}
TEST_P(FftLargeLengths, PowerOfSeven) { expect_right_if_large(kinds({forward}, {Type::c64}), {{5'764'801}}); }
TEST_P(FftLargeLengths, TwoPrimes) {
  expect_right_if_large(kinds({forward}, {Type::f64}), {{2 * 1021 * 1031}});
}
TEST_P(FftLargeLengths, OuterAxis) {
  expect_right_if_large(kinds({inverse}, {Type::c32}), {{1 << 21, 5}, {0}});
}
TEST_P(FftLargeLengths, RealPowerOfTwo) { expect_right_if_large(kinds({inverse}, {Type::f32}), {{1 << 25}}); }
TEST_P(FftLargeLengths, ThreePrimes) {
  expect_right_if_large(kinds({inverse}, {Type::c64}), {{211 * 223 * 227}});
}
TEST_P(FftLargeLengths, MixedRadices) {
  expect_right_if_large(kinds({inverse}, {Type::f64}), {{2, 6'350'400}});
}

class FftShapes : public FftTest {};
TROIKA_ON_EVERY_DEVICE(FftShapes);

TEST_P(FftShapes, AreRightUnderEveryInstructionSet) {
  for (const Kind& kind : kinds({forward, inverse, filter})) {
    expect_trials_pass<Trial>(queue(), kind, sample_cases(), 4);
  }
}

TEST_P(FftShapes, BatchesThatFillNoBlock) {
  std::vector<Case> cases;
  for (const int length : {2, 3, 8, 13, 16, 30, 64, 100, 127, 256, 625, 2048}) {
    for (const int batch : {7, 33, 16'384 / length + 1}) cases.push_back({{batch, length}});
  }
  expect_right_in_turn(kinds(), cases, 3);
}

TEST_P(FftShapes, AnyAxesInAnyOrder) {
  const std::vector<std::vector<int>> orders{{0},       {1},       {2},        {0, 1},   {1, 0},
                                             {0, 2},    {2, 0},    {1, 2},     {-1, -2}, {0, 1, 2},
                                             {2, 1, 0}, {0, 2, 1}, {1, -3, -1}};
  for (const Shape& shape : {Shape{8, 6, 16}, Shape{11, 9, 13}}) {
    std::vector<Case> cases;
    cases.reserve(orders.size());
    for (const std::vector<int>& axes : orders) cases.push_back({shape, axes});
    expect_right(kinds(), cases);
  }
}

TEST_P(FftShapes, BatchesBeforeBetweenAndBehind) {
  expect_right(kinds(), {{{3, 16, 5, 14, 7}, {1, 3}},
                         {{3, 17, 2, 9, 3}, {3, 1}},
                         {{2, 5, 3, 4, 2, 6, 3}, {1, 5, 3}},
                         {{2, 3, 2, 3, 2, 3, 2, 3}, {7, 0, 4}},
                         {{3, 4, 5, 6}, {0, 1, 2, 3}}});
}

TEST_P(FftShapes, ImagesAndVolumes) {
  expect_right_in_turn(kinds(),
                       {{{256, 512}, {0, 1}},
                        {{135, 240, 3}, {0, 1}},
                        {{101, 211}, {0, 1}},
                        {{3, 20'000}, {0, 1}},
                        {{3, 4099}, {1, 0}},
                        {{9000, 6}, {0, 1}},
                        {{32, 30, 49}, {0, 1, 2}}},
                       2);
}

TEST_P(FftShapes, AxesOfOneAndTwoPoints) {
  expect_right(kinds(), {{{1}},
                         {{1, 1, 1}, {0, 1, 2}},
                         {{1, 12}, {0, 1}},
                         {{1, 12}, {1, 0}},
                         {{12, 1}, {0, 1}},
                         {{5, 1, 7}, {1}},
                         {{5, 1, 7}, {0, 2, 1}},
                         {{2, 2, 2}, {0, 1, 2}},
                         {{9, 2}, {0, 1}}});
}

TEST_P(FftShapes, MoreTransformsThanAGridHasRows) {
  expect_right_in_turn(kinds(), {{{65'537, 2, 2}, {1}}, {{70'001, 3}}, {{3, 70'001}, {0}}}, 2);
}

// A CPU writes a result that its caches cannot hold with streaming stores, if it is aligned.
TEST_P(FftShapes, LargeBatches) {
  expect_right({{Type::c32}},
               {{{1031, 1024}}, {.shape = {16'411, 64}, .output = {.offset = 1}}, {{16, 65'544}, {0}}});
}

TEST_P(FftShapes, LargerThan32BitsCount) {
  const Shape shape{(1 << 22) + 3, 1024};
  if (const auto reason = why_not_large(device(), 8 * shape.size())) GTEST_SKIP() << *reason;
  const Array data{device(), Type::c32, shape};
  fill(queue(), 1, data);
  fft(queue(), data, data);
  std::vector<std::complex<float>> expected(1024);
  expected[0] = 1024;
  for (const std::int64_t row : {std::int64_t{0}, shape[0] / 2, shape[0] - 1}) {
    EXPECT_EQ(queue().download<std::complex<float>>(data.selected(0, row)), expected) << row;
  }
}

TEST_P(FftShapes, EmptyBatches) {
  expect_right(kinds({forward, inverse, filter}), {{{0, 8}}, {{11, 0}, {0}}, {{4, 0, 5}, {0, 2}}});
}

class FftViews : public FftTest {};
TROIKA_ON_EVERY_DEVICE(FftViews);

TEST_P(FftViews, OfEachSortOnEitherSide) {
  const std::vector<Arrangement> views{{.offset = 1},   {.gaps = {1}},  {.gaps = {2}}, {.gaps = {0, 2}},
                                       {.rotation = 1}, {.flipped = 1}, {.flipped = 2}};
  std::vector<Case> cases;
  for (const Case& dense : {Case{{5, 64}}, {{6, 37}}, {{30, 17}, {0}}, {{12, 10}, {0, 1}}}) {
    for (const Arrangement& view : views) {
      cases.push_back({dense.shape, dense.axes, view, {}});
      cases.push_back({dense.shape, dense.axes, {}, view});
      cases.push_back({dense.shape, dense.axes, view, view});
    }
    for (const unsigned axes : {1, 2, 3}) cases.push_back({dense.shape, dense.axes, {.broadcast = axes}});
  }
  expect_right(kinds(), cases);
}

TEST_P(FftViews, OfLongTransforms) {
  std::vector<Case> cases;
  for (const int length : {20'000, 8209}) {
    cases.push_back({{2, length}, {}, {.offset = 1}, {.offset = 3, .gaps = {1}}});
    cases.push_back({{2, length}, {}, {.gaps = {0, 1}}, {.flipped = 2}});
    cases.push_back({{2, length}, {}, {.broadcast = 1}, {.rotation = 1}});
  }
  expect_right_in_turn(kinds(), cases, 2);
}

TEST_P(FftViews, AtRandom) { expect_right_in_turn(kinds(), random_cases(320, 1)); }

TEST_P(FftViews, ThatOverlapInPart) {
  for (const Kind& kind : kinds({forward, inverse, filter}, {Type::c32, Type::f32})) {
    for (const Case& test : {Case{{40, 256}}, {{7, 101}}, {{30, 18}, {0, 1}}, {{18, 5}, {0}}, {{20'000}}}) {
      const Trial trial{queue(), kind, test};
      const std::int64_t size = test.shape.size();
      const Buffer memory{device(), 3 * size * size_of(Type::c32)};
      // Offsets count complex elements.
      const auto at = [&](const Array& like, std::int64_t offset) {
        return Array{memory, like.type(), like.shape(), like.strides(),
                     is_complex(like.type()) ? offset : 2 * offset};
      };
      const Array input = at(trial.input(), size);
      for (const std::int64_t offset : {size - size / 4, size - 1, size, size + 1, size + size / 4}) {
        EXPECT_TRUE(trial.check_on(input, at(trial.output(), offset)));
      }
      if (test.shape.rank() > 1) {
        EXPECT_TRUE(trial.check_on(input, at(trial.output(), size).flipped(0)));
      }
    }
  }
}

TEST_P(FftViews, ThatAreEachOthersTranspose) {
  const Array square{device(), Type::c32, {20, 20}};
  EXPECT_TRUE(Trial(queue(), {Type::c32}, {square.shape()}).check_on(square, square.transposed()));
}

}  // namespace
}  // namespace troika::test::fourier
