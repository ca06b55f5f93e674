// The FFT method, and the choice between it and the direct one.
#include <algorithm>
#include <cfloat>
#include <random>

#include "reference/convolve.hpp"
#include "reference/random.hpp"
#include "tests/kernels/convolve/fixture.hpp"

namespace troika::test::convolution {
namespace {

constexpr Kind doubles{Type::f64};

Case by(ConvolveMethod method, Case test) {
  test.method = method;
  return test;
}

Case repeating(Case test) {
  test.repeats = true;
  return test;
}

/// Sets some pixels of an image of one channel and `width` columns. Each is (row, column, value).
auto setting(std::int64_t width, const std::vector<std::tuple<int, int, long double>>& pixels) {
  return [=](Numbers& image) {
    for (const auto& [y, x, value] : pixels) image[y * width + x] = value;
  };
}

class ConvolveMethods : public ConvolveTest {
 protected:
  void expect_fft_right(const std::vector<Kind>& kinds, std::vector<Case> cases) const {
    for (Case& test : cases) test.method = ConvolveMethod::fft;
    expect_right(kinds, cases);
  }

  /// Of a square image, and of a dense filter for which the FFT is by far the faster on many such images.
  [[nodiscard]] int image_side() const { return is_gpu() ? 416 : 80; }
  [[nodiscard]] int large_side() const { return is_gpu() ? 97 : 49; }

  /// Enough copies of that image to give every core some tiles.
  [[nodiscard]] Array many_images(const std::vector<float>& pixels) const {
    const int side = image_side();
    const int units = device().info().units;
    return queue()
        .upload(pixels, {side, side, 1})
        .broadcast_to({is_gpu() ? 1 + units / 8 : 2 * units, side, side, 1});
  }

  [[nodiscard]] std::vector<float> filtered(const Array& image, const Filter& filter,
                                            ConvolveMethod method) const {
    const Placed output{queue(), Type::f32, image.shape()};
    convolve(queue(), image, filter, output, {.method = method});
    return queue().download<float>(output);
  }

  [[nodiscard]] bool is_gpu() const { return device().info().kind == DeviceKind::gpu; }
};
TROIKA_ON_EVERY_DEVICE(ConvolveMethods);

TEST_P(ConvolveMethods, FftTakesEveryTypeWithAnyChannelsAndBatch) {
  std::vector<Case> cases;
  for (const Shape& shape : {Shape{19, 36}, {12, 37, 3}, {13, 20, 4}, {9, 11, 5}, {3, 11, 19, 2}}) {
    for (const Filter& filter : {dense({4, 11}), separable({9, 6})})
      cases.push_back({shape, filter, in_turn(cases.size())});
  }
  expect_fft_right(kinds(), cases);
}

TEST_P(ConvolveMethods, FftTakesEveryBorderAndDirectionWithFiltersBiggerThanTheImageToo) {
  std::vector<Case> cases;
  for (std::size_t turn = 0; turn < 2 * borders.size(); ++turn) {
    for (const Filter& filter : {dense({1, 1}), dense({1, 6}), dense({6, 1}), dense({4, 7})})
      cases.push_back({{19, 36}, filter, in_turn(turn)});
    for (const Shape& shape : {Shape{1, 1}, {1, 4}, {3, 2, 2}}) {
      for (const Filter& filter : {dense({12, 21}), separable({16, 17})})
        cases.push_back({shape, filter, in_turn(turn)});
    }
  }
  expect_fft_right({floats}, cases);
}

TEST_P(ConvolveMethods, FftJoinsTilesWithoutSeams) {
  expect_fft_right({floats, bytes},
                   {repeating({{301, 421}, dense({15, 14}), with(Border::wrap)}),
                    repeating({{2, 150, 170, 3}, separable({8, 11}), with(Border::constant)})});
  expect_fft_right({doubles}, {repeating({{270, 290}, dense({10, 13}), with(Border::mirror, true)})});
}

// In several chunks, or on the CPU backend with streaming stores for the rows that are aligned.
TEST_P(ConvolveMethods, FftTakesALargeImage) {
  expect_fft_right({floats}, {repeating({{1030, 2104}, dense({15, 15})})});
}

// Beyond what the CPU backend fuses.
TEST_P(ConvolveMethods, FftTakesVeryLongFilters) {
  expect_fft_right({floats},
                   {{{3, 9, 2}, dense({2, 2500}), with(Border::wrap)},
                    {.shape = {9, 3}, .filter = separable({2100, 3}), .edit = setting(3, {{4, 0, INFINITY}})},
                    {.shape = {9, 3}, .filter = dense({1, 2100}), .edit = setting(3, {{4, 0, NAN}})}});
}

TEST_P(ConvolveMethods, FftTakesRandomShapesAndLayouts) {
  std::mt19937 random{5};
  const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
  const auto random_view = [&] {
    return Arrangement{below(5), {below(5), below(5), below(8) / 7}, below(8) / 7, below(8) == 0 ? 6U : 0U};
  };
  const std::vector<Kind> all = kinds();
  for (int round = 0; round < 60 && !HasFailure(); ++round) {
    const Shape shape{1 + below(5) / 4, 1 + below(50), 1 + below(70), 1 + below(5)};
    const Shape sides{1 + below(12), 1 + below(12)};
    const Filter filter = below(3) == 0 ? separable(sides, round) : dense(sides, round);
    const Kind kind = all[random() % all.size()];
    Case test{shape, filter, in_turn(below(10)), random_view(), random_view()};
    if (!is_integer(kind.image)) {
      test.edit = [&](Numbers& image) {
        for (int left = below(4); left > 0; --left)
          image[random() % image.size()] = below(4) == 0 ? -HUGE_VALL : std::nanl("");
      };
    }
    expect_fft_right({kind}, {test});
  }
}

TEST_P(ConvolveMethods, FftKeepsNanAndInfinityWithinTheFiltersRectangle) {
  constexpr int width = 150;
  const auto sparse = setting(width, {{0, 0, NAN}, {20, 64, NAN}, {21, 66, NAN}, {69, 149, NAN}});
  const auto mixed = setting(width, {{3, 3, INFINITY}, {5, 6, -INFINITY}, {8, 1, NAN}, {60, 140, INFINITY}});
  const auto masked = [](Numbers& image) { std::fill(image.begin() + 1000, image.begin() + 7000, NAN); };
  std::vector<Case> cases;
  for (const Filter& filter : {dense({7, 10}), Filter::box(6), Filter::separable({1, 0, -2}, {0, 3, 1, 0})}) {
    for (const auto& edit : std::vector<std::function<void(Numbers&)>>{sparse, mixed, masked}) {
      const Shape shape = cases.size() % 2 == 0 ? Shape{70, width} : Shape{70, width / 3, 3};
      cases.push_back({.shape = shape, .filter = filter, .options = in_turn(cases.size()), .edit = edit});
    }
  }
  expect_fft_right({floats, doubles}, cases);
}

TEST_P(ConvolveMethods, FftTakesAnyValueForTheBorder) {
  std::vector<Case> cases;
  for (const double value : {-300.5, 3e37, double{NAN}, double{INFINITY}}) {
    cases.push_back(
        {.shape = {30, 32}, .filter = Filter::box(5), .options = {Border::constant, value}, .ordinary = 1e6});
  }
  expect_fft_right({floats, bytes}, cases);
}

TEST_P(ConvolveMethods, FftNeitherOverflowsNorUnderflowsWhereTheSumsDoNot) {
  const auto scaled = [](double weight, long double pixel) {
    return Case{.shape = {19, 36},
                .filter = {{weight, weight, -weight, weight / 2}, {2, 2}},
                .edit = [=](Numbers& image) {
                  for (long double& value : image) value *= pixel;
                }};
  };
  const auto with_spike = [](long double spike) {
    return Case{
        .shape = {40, 50}, .filter = Filter::box(5), .edit = setting(50, {{9, 9, spike}}), .ordinary = 2};
  };
  expect_fft_right({floats},
                   {scaled(1e-2, 3e38L), scaled(1e30, 1e7L), scaled(2e38, 0), scaled(1e38, 1e-30L),
                    scaled(1e-36, 1e30L), scaled(1e20, 1e-42L), scaled(0, 1), with_spike(-FLT_MAX)});
  expect_fft_right(
      {doubles}, {scaled(1e-2, 1e308L), scaled(1e307, 1e-300L), scaled(1e100, 1e-310L), with_spike(DBL_MAX)});
}

TEST_P(ConvolveMethods, FftKeepsTheErrorsOfChannelsAndImagesApart) {
  const auto brighten = [](std::size_t run) {
    return [=](Numbers& image) {
      for (std::size_t i = 0; i < image.size(); ++i) image[i] *= i / run % 2 == 0 ? 1 : 1e20L;
    };
  };
  expect_fft_right({floats},
                   {{.shape = {20, 30, 2}, .filter = dense({11, 11}), .edit = brighten(1), .ordinary = 2},
                    {.shape = {4, 5, 6, 1}, .filter = dense({11, 11}), .edit = brighten(30), .ordinary = 2}});
}

TEST_P(ConvolveMethods, AutomaticTakesTheFftOnlyForBigFiltersOnACpu) {
  const auto takes_fft = [&](const Filter& filter) {
    const Array image = many_images(reference::random_floats(image_side() * image_side(), 1));
    const std::vector<float> automatic = filtered(image, filter, ConvolveMethod::automatic);
    const bool is_fft = automatic == filtered(image, filter, ConvolveMethod::fft);
    EXPECT_NE(is_fft, automatic == filtered(image, filter, ConvolveMethod::direct));
    return is_fft;
  };
  EXPECT_FALSE(takes_fft(dense({5, 5})));
  EXPECT_FALSE(takes_fft(separable({15, 15})));
  if (is_imitated_gpu()) return;  // It would take long.
  EXPECT_TRUE(takes_fft(dense({large_side(), large_side()})));
}

TEST_P(ConvolveMethods, AutomaticLetsNoBrightPixelDrownDimOnes) {
  if (is_imitated_gpu()) GTEST_SKIP() << "a filter for which a GPU takes the FFT is too slow here";
  const int side = image_side();
  const int large = large_side();
  const Filter filter = dense({large, large});
  const auto expect_direct_bound = [&](const std::vector<float>& pixels) {
    const std::vector<float> found = filtered(many_images(pixels), filter, ConvolveMethod::automatic);
    for (int i = 0; i < side * side; i += is_gpu() ? 173 : 7) {
      const reference::Sum sum = reference::convolve_element(pixels, {side, side}, filter, {}, i);
      ASSERT_LE(sum.error_of(found[i]), (large * large + 2) * 0x1p-24) << i;
    }
  };
  std::vector<float> pixels = reference::random_floats(side * side, 1);
  pixels[3] = 1e20F;
  expect_direct_bound(pixels);
  // All but one corner, of which only the very last outputs see nothing else.
  for (int i = 0; i < side * side; ++i) {
    if (std::min(i / side, i % side) < side - (large + 3) / 2) pixels[i] = 1e9F;
  }
  expect_direct_bound(pixels);
  // Zeros stay zeros.
  std::ranges::fill(pixels, 0);
  pixels[0] = 1;
  expect_direct_bound(pixels);
}

TEST_P(ConvolveMethods, FftGivesTheSameBitsOnEveryThreadCount) {
  const Trial trial{queue(), floats, by(ConvolveMethod::fft, repeating({{301, 421}, dense({15, 14})}))};
  ASSERT_TRUE(trial.check());
  const std::vector<std::byte> first = trial.output().contents().bytes;
  for (const int threads : {1, 0}) {
    if (device().backend() == Backend::cpu) device().set_thread_limit(threads);
    trial.output().poison();
    trial.run(queue());
    EXPECT_TRUE(trial.output().contents().bytes == first) << threads << " threads";
  }
}

TEST_P(ConvolveMethods, FftReplaysFromAGraphThatOutlivesItsFilter) {
  Trial trial{queue(), floats, by(ConvolveMethod::fft, {{19, 36}, dense({4, 11})})};
  const Graph graph{device(), [&](const Queue& recorder) {
                      convolve(recorder, trial.image(), dense({4, 11}), trial.output(),
                               {.method = ConvolveMethod::fft});
                    }};
  for (const int seed : {2, 3}) {
    expect_fft_right({floats}, {{{19, 36}, dense({4, 11}, seed)}});
    trial.take_values(seed);
    trial.output().poison();
    queue().replay(graph);
    EXPECT_TRUE(trial.judge());
  }
}

TEST_P(ConvolveMethods, FftTakesWorkspaceForAChunkOfALargeImage) {
  const Array image{device(), Type::u8, {std::min(device().info().units, 32) * 2000, 2000}};
  const Array output{device(), Type::u8, image.shape()};
  queue().fill(image.buffer(), 7);
  const auto call = [&] {
    convolve(queue(), image, Filter::box(5), output, {.method = ConvolveMethod::fft});
  };
  // All of its tiles would take more than eight bytes a pixel.
  EXPECT_LE(workspace_of(call), 2 * image.size_bytes());
  EXPECT_TRUE(queue().download<std::uint8_t>(output) == std::vector<std::uint8_t>(image.size(), 7));
}

}  // namespace
}  // namespace troika::test::convolution
