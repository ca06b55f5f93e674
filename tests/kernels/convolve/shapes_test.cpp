// Convolutions of every size of image and of filter, with any channels, batch and view.
#include <algorithm>
#include <cstring>
#include <random>

#include "tests/kernels/convolve/fixture.hpp"
#include "tests/support/large.hpp"
#include "troika/copy.hpp"

namespace troika::test::convolution {
namespace {

Case repeating(Case test) {
  test.repeats = true;
  return test;
}

/// Each filter on each image, with the borders and directions in turn.
std::vector<Case> each_on_each(const std::vector<Filter>& filters, const std::vector<Shape>& images) {
  std::vector<Case> cases;
  for (std::size_t i = 0; i < filters.size(); ++i) {
    for (std::size_t j = 0; j < images.size(); ++j)
      cases.push_back(repeating({images[j], filters[i], in_turn(i + j)}));
  }
  return cases;
}

class ConvolveShapes : public ConvolveTest {};
TROIKA_ON_EVERY_DEVICE(ConvolveShapes);

TEST_P(ConvolveShapes, TakesEveryTypeWithEveryKindOfImage) {
  expect_right(kinds(), each_on_each({dense({3, 3}), dense({5, 5}), dense({4, 11}), separable({9, 9})},
                                     {{19, 36}, {21, 67}, {12, 37, 3}, {13, 40, 4}, {2, 11, 19, 2}}));
}

TEST_P(ConvolveShapes, TakesEveryBorderWithEveryKindOfFilter) {
  std::vector<Case> cases;
  for (const Filter& filter : {dense({1, 1}), dense({2, 2}), dense({3, 3}), dense({4, 4}), dense({5, 5}),
                               dense({7, 7}), dense({9, 9}), dense({1, 6}), dense({6, 1}), dense({3, 8}),
                               separable({3, 3}), separable({6, 9}), separable({15, 15})}) {
    for (std::size_t turn = 0; turn < 2 * borders.size(); ++turn)
      cases.push_back({{19, 36}, filter, in_turn(turn)});
  }
  expect_right({floats}, cases);
}

TEST_P(ConvolveShapes, TakesEverySideOfFilter) {
  std::vector<Case> cases;
  for (int side = 1; side <= 34; ++side) {
    for (const Filter& filter :
         {dense({side, 3}), dense({2, side}), separable({side, side}), separable({side, 36 - side})}) {
      cases.push_back({side % 4 == 0 ? Shape{9, 23, 3} : Shape{11, 70}, filter, in_turn(cases.size())});
    }
  }
  expect_right({floats, bytes}, cases);
}

TEST_P(ConvolveShapes, JoinsTilesWithoutSeams) {
  expect_right({floats}, each_on_each({dense({3, 3}), dense({5, 5}), dense({7, 7}), dense({9, 9}),
                                       dense({10, 10}), separable({15, 15})},
                                      {{139, 392}}));
  expect_right({bytes}, each_on_each({dense({5, 5}), separable({9, 9})}, {{70, 272, 4}, {70, 363, 3}}));
  expect_right({floats}, {repeating({{70, 2600}, dense({3, 4}), with(Border::wrap)}),
                          repeating({{40, 900, 3}, dense({2, 5}), with(Border::mirror)})});
}

TEST_P(ConvolveShapes, TakesSidesAroundThoseOfVectorsAndTiles) {
  std::vector<Shape> images;
  for (const int width : {1, 2, 3, 4, 5, 8, 15, 16, 17, 63, 64, 65, 124, 127, 128, 129, 132, 256, 260}) {
    images.insert(images.end(), {{9, width}, {18, width}});
  }
  for (const int height : {1, 2, 3, 4, 5, 7, 8, 31, 32, 33, 63, 64, 65, 129}) {
    images.insert(images.end(), {{height, 12}, {height, 20}});
  }
  expect_right({floats}, each_on_each({dense({3, 3}), dense({7, 7}), separable({9, 9})}, images));
  expect_right({bytes}, each_on_each({dense({5, 5})}, images));
}

TEST_P(ConvolveShapes, TakesSidesAroundThoseWhereAGpuChangesItsPath) {
  std::vector<Case> cases;
  // About twice the filter's side, where the last threads reach furthest beyond the edge.
  for (const Border border : borders) {
    for (const Shape& image : {Shape{17, 18}, {18, 17}, {18, 18}, {25, 21}})
      cases.push_back({image, dense({9, 9}), with(border)});
  }
  // The smallest with a tile that needs no border.
  for (const Shape& image : {Shape{67, 260}, {68, 256}, {68, 260}}) {
    cases.push_back(repeating({image, dense({9, 9}), with(Border::constant)}));
  }
  expect_right({floats}, cases);
}

TEST_P(ConvolveShapes, TakesFiltersTooBigForOnePass) {
  std::vector<Case> cases =
      each_on_each({dense({15, 15}), dense({32, 32}), dense({33, 31}), dense({2, 65}), dense({70, 3}),
                    separable({65, 65}), separable({131, 4}), separable({4, 131})},
                   {{35, 41}});
  cases.push_back({{6, 7, 3}, dense({34, 67}), with(Border::mirror)});
  cases.push_back({{5, 40}, dense({1, 2500}), with(Border::wrap)});
  cases.push_back({{40, 5}, dense({700, 2})});
  cases.push_back({{5, 70}, dense({900, 2})});
  cases.push_back({{2, 2, 900}, dense({2, 12})});
  cases.push_back({{5, 9}, separable({3, 2500}), with(Border::constant)});
  cases.push_back({{9, 5}, separable({1100, 3}), with(Border::nearest)});
  // Partial sums must not pass through the output's type.
  expect_right({floats, bytes}, cases);
}

TEST_P(ConvolveShapes, TakesAFilterBiggerThanTheImage) {
  std::vector<Case> cases;
  for (const Border border : borders) {
    for (const Shape& shape : {Shape{1, 1}, {1, 4}, {4, 1}, {2, 4}, {3, 2, 2}}) {
      for (const Filter& filter : {dense({9, 9}), dense({12, 21}), separable({15, 15})}) {
        cases.push_back({shape, filter, with(border)});
      }
    }
  }
  expect_right({floats, bytes}, cases);
  for (const Kind& kind : kinds()) {
    expect_result(kind, image_of({7}, {1, 1}, {std::vector<double>(25, 1), {5, 5}}, {Border::mirror}), {175});
  }
}

TEST_P(ConvolveShapes, FiltersEachChannelOnItsOwn) {
  std::vector<Case> cases;
  for (const int channels : {1, 2, 3, 4, 5, 8, 67}) {
    for (const Border border : borders) cases.push_back({{9, 23, channels}, dense({3, 4}), with(border)});
    cases.push_back({{9, 23, channels}, separable({9, 9}), in_turn(channels)});
  }
  cases.push_back({{3, 4, 3001}, dense({3, 5})});
  cases.push_back({{3, 4, 1001}, separable({9, 9})});
  cases.push_back({{37, 67, 3}, dense({7, 7})});
  expect_right({floats, bytes}, cases);
  for (const Kind& kind : kinds())
    expect_result(kind, image_of(Numbers(5, 1), {1, 1, 5}, Filter::box(1)), Numbers(5, 1));
}

TEST_P(ConvolveShapes, FiltersEachImageOfABatchOnItsOwn) {
  std::vector<Case> cases;
  for (const Filter& filter : {dense({3, 3}), dense({4, 11}), separable({9, 9})}) {
    for (const Shape& shape : {Shape{1, 19, 36, 1}, {3, 19, 36, 1}, {5, 7, 9, 3}}) {
      for (const Arrangement& view :
           {Arrangement{}, {.gaps = {1}}, {.flipped = 1}, {.rotation = 1}, {.broadcast = 1}}) {
        cases.push_back({shape, filter, in_turn(cases.size() / 2), view});
        if (view.broadcast == 0) cases.push_back({shape, filter, in_turn(cases.size() / 2), {}, view});
      }
    }
  }
  expect_right({floats, bytes}, cases);
}

TEST_P(ConvolveShapes, TakesPaddedAndUnalignedRows) {
  std::vector<Case> cases;
  for (const Filter& filter : {dense({5, 5}), separable({9, 9})}) {
    for (const Shape& shape : {Shape{21, 132}, {21, 133}, {12, 36, 4}}) {
      for (const Arrangement& view : {Arrangement{1}, {0, {1}}, {0, {3}}, {4, {4}}, {4, {3}}, {2, {2}}}) {
        for (const auto& [image, output] : {std::pair{view, Arrangement{}}, {{}, view}, {view, view}}) {
          cases.push_back({shape, filter, in_turn(cases.size()), image, output});
        }
      }
    }
  }
  expect_right({floats, bytes}, cases);
}

// Rows that start on 16 bytes have kernels of their own, whose last vector of a row may be partly padding.
TEST_P(ConvolveShapes, TakesAlignedRowsOfAnyLength) {
  const auto cases_of = [](int channels, const Filter& filter) {
    std::vector<Case> cases;
    for (const int width : {22, 23, 24, 25, 31, 32, 33, 47, 48, 49, 129, 1040 / channels}) {
      const Arrangement padded{.gaps = {0, -width * channels & 15}};
      for (const std::size_t turn : {cases.size() / 2, cases.size() / 2 + 5}) {
        const Shape shape{width == 33 ? 2 : 1, 22 + width % 5, width, channels};
        cases.push_back(repeating({shape, filter, in_turn(turn), padded, padded}));
      }
    }
    return cases;
  };
  for (const int side : {3, 5, 7, 9}) expect_right({floats}, cases_of(1, dense({side, side})));
  expect_right({floats}, cases_of(1, separable({5, 5})));
  for (const int channels : {1, 3, 4}) {
    for (const int side : {3, 5}) expect_right({bytes}, cases_of(channels, dense({side, side})));
  }
  expect_right({bytes}, cases_of(4, separable({5, 5})));
}

TEST_P(ConvolveShapes, TakesStridedViews) {
  // Planes, flips, three channels of four, every other row, every other channel, and columns before rows.
  const std::vector<Arrangement> views{{},
                                       {.rotation = 2},
                                       {.flipped = 1},
                                       {.flipped = 6},
                                       {.gaps = {0, 1}},
                                       {.offset = 60, .gaps = {60}},
                                       {.gaps = {0, 0, 1}},
                                       {.rotation = 1}};
  std::vector<Case> cases;
  for (const Arrangement& image : views) {
    for (const Arrangement& output : views)
      cases.push_back({{12, 20, 3}, dense({3, 4}), in_turn(cases.size()), image, output});
  }
  for (const unsigned axes : {1, 2, 4})
    cases.push_back({{12, 20, 3}, dense({3, 4}), {}, {.broadcast = axes}});
  expect_right({floats}, cases);
}

TEST_P(ConvolveShapes, LeavesTheChannelsOutsideAViewAlone) {
  std::vector<Case> cases;
  const Arrangement rgb{.gaps = {0, 1}};
  const Arrangement green{.offset = 1, .gaps = {0, 2}};
  for (const Filter& filter : {dense({3, 3}), dense({5, 5}), separable({9, 9})}) {
    for (const auto& [shape, view] : {std::pair{Shape{19, 72, 3}, rgb}, {{19, 72}, green}}) {
      for (const auto& [image, output] : {std::pair{view, Arrangement{}}, {{}, view}, {view, view}}) {
        cases.push_back({shape, filter, in_turn(cases.size()), image, output});
      }
    }
  }
  expect_right(kinds(), cases);
}

TEST_P(ConvolveShapes, TakesRandomShapesAndLayouts) {
  std::mt19937 random{11};
  const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
  const auto random_view = [&] { return Arrangement{below(5), {below(5), below(5), below(8) / 7}}; };
  const std::vector<Kind> all = kinds();
  for (int round = 0; round < 200 && !HasFailure(); ++round) {
    const Shape shape{1 + below(5) / 4, 1 + below(40), 1 + below(70), 1 + below(4)};
    const Filter filter = below(3) == 0 ? separable({2 + below(14), 2 + below(14)}, round)
                                        : dense({1 + below(9), 1 + below(9)}, round);
    const Kind kind = round % 3 == 0 ? floats : all[random() % all.size()];
    expect_right({kind}, {{shape, filter, in_turn(below(10)), random_view(), random_view()}});
  }
}

TEST_P(ConvolveShapes, TakesAnEmptyImage) {
  for (const Shape& shape : {Shape{0, 5}, {5, 0}, {5, 5, 0}, {0, 5, 5, 3}}) {
    for (const Kind& kind : kinds()) expect_result(kind, {shape, Filter::box(3)}, {});
  }
}

TEST_P(ConvolveShapes, TakesEverySquareFilterOnALargeImage) {
  std::vector<Case> cases;
  for (int side = 3; side <= 31; side += 2) {
    for (const Filter& filter : {dense({side, side}), separable({side, side})}) {
      cases.push_back(repeating({{170, side % 4 == 1 ? 531 : 532}, filter, in_turn(cases.size())}));
    }
  }
  expect_right({floats}, cases);
}

TEST_P(ConvolveShapes, TakesLargeImagesOfEveryType) {
  const Arrangement region{.offset = 1, .gaps = {6}};
  expect_right(kinds(),
               {repeating({{150, 1100}, dense({3, 3}), with(Border::wrap)}),
                repeating({{150, 420, 4}, dense({5, 5}), with(Border::constant)}),
                repeating({{151, 401, 3}, separable({15, 15}), with(Border::mirror), region, region}),
                repeating({{2, 130, 411, 1}, dense({13, 12}), with(Border::nearest), {.offset = 3}})});
}

// A CPU writes a result that its caches cannot hold with streaming stores, if its rows are aligned.
TEST_P(ConvolveShapes, ShiftsALargeImage) {
  const Filter from_below{{0, 1, 0, 0, 0, 0, 0, 0, 0}, {3, 3}};
  const auto expect_shifted = [&]<typename T>(T /*element*/, const Shape& shape, int padding) {
    const std::size_t row = shape.size() / shape[0];
    std::vector<T> image(shape.size());
    for (std::size_t i = 0; i < 65521; ++i) image[i] = static_cast<T>(i * i % 251);
    for (std::size_t done = 65521; done < image.size(); done *= 2) {
      std::copy_n(image.begin(), std::min(done, image.size() - done), &image[done]);
    }
    const Placed output{queue(), type_of<T>, {shape[0], row}, Arrangement{.gaps = {padding}}};
    convolve(queue(), queue().upload(image, shape), from_below, output.array().reshaped(shape),
             {Border::wrap});
    const Placed::Contents found = output.contents();
    EXPECT_TRUE(found.has_intact_guards);
    EXPECT_EQ(std::memcmp(found.bytes.data(), &image[row], (image.size() - row) * sizeof(T)), 0)
        << to_string(output);
    EXPECT_EQ(std::memcmp(&found.bytes[(image.size() - row) * sizeof(T)], image.data(), row * sizeof(T)), 0);
  };
  for (const int padding : {0, 12}) expect_shifted(float{}, {1030, 2100}, padding);
  expect_shifted(std::uint8_t{}, {3001, 4001, 3}, 0);
}

TEST_P(ConvolveShapes, TakesMoreTilesThanAGridHasRowsInALargeImage) {
  const std::vector<float> ones(65535 * 64 + 1, 1);
  const Placed output{queue(), Type::f32, {ones.size(), 1}};
  convolve(queue(), queue().upload(ones, {ones.size(), 1}), Filter::box(1), output);
  EXPECT_TRUE(queue().download<float>(output) == ones);
  expect_right({floats}, {{{66'000, 2, 2, 1}, dense({3, 3})}, {{1, 2, 66'000}, dense({3, 3})}});
}

TEST_P(ConvolveShapes, ReachesPastTwoToThe32ElementsOfALargeImage) {
  constexpr std::int64_t count = std::int64_t{65537} * 65536;
  if (const auto reason = why_not_large(device(), count)) GTEST_SKIP() << *reason;
  const Buffer source{device(), count};
  const Buffer target{device(), count};
  const Filter ramp{{1, 2, 3, 4, 5, 6, 7, 8, 9}, {3, 3}};
  // Many rows, many images, and rows that are themselves longer than 2^31.
  for (const Shape& shape : {Shape{1, 65537, 65536, 1}, {65537, 256, 64, 4}, {1, 2, count / 2, 1}}) {
    for (const Filter& filter :
         {ramp, Filter::separable({1, 2, 3, 4, 5, 6, 7, 8, 9}, {9, 8, 7, 6, 5, 4, 3, 2, 1})}) {
      const auto corner = [&](const Buffer& buffer) {
        const Array last = Array{buffer, Type::u8, shape}.selected(0, shape[0] - 1);
        return last.sliced(0, shape[1] - 2, shape[1]).sliced(1, shape[2] - 16, shape[2]);
      };
      queue().fill(source, 0);
      queue().fill(target, 0xFF);
      fill(queue(), 2, corner(source).selected(0, 1).selected(0, 14));
      convolve(queue(), {source, Type::u8, shape}, filter, {target, Type::u8, shape}, {Border::constant});
      // The same pixel in a small image, which the reference can check.
      Case small{corner(source).shape(), filter, {Border::constant}};
      small.edit = [&](Numbers& image) {
        std::ranges::fill(image, 0);
        std::fill_n(image.end() - 2 * shape[3], shape[3], 2);
      };
      const std::vector<std::uint8_t> found = queue().download<std::uint8_t>(corner(target));
      expect_result(bytes, small, {found.begin(), found.end()});
      EXPECT_EQ(queue().download<std::uint8_t>({target, Type::u8, {1 << 17}}),
                std::vector<std::uint8_t>(1 << 17));
    }
  }
}

// Short enough for compute-sanitizer's racecheck.
TEST_P(ConvolveShapes, IsCleanUnderSanitizers) {
  expect_right({floats, bytes},
               each_on_each({dense({3, 3}), dense({5, 5}), dense({15, 15}), separable({15, 15})},
                            {{70, 272}, {19, 37, 3}, {2, 23, 36, 4}}));
  expect_right({{Type::f64}}, each_on_each({dense({34, 35}), separable({65, 65})}, {{9, 11}}));
}

}  // namespace
}  // namespace troika::test::convolution
