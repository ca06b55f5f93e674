// Reductions of every size, along every axis, and of any view.
#include <random>

#include "tests/kernels/reduce/fixture.hpp"
#include "tests/support/large.hpp"
#include "troika/copy.hpp"

namespace troika::test::reduction {
namespace {

using enum ReduceOp;

constexpr std::optional<int> all_axes{};

/// Each power of two in a range, its neighbours, and a size between it and the next.
std::vector<Case> sizes_around_powers(int first, int last) {
  std::mt19937 random{1};
  std::vector<Case> cases;
  for (int size = 1 << first; size <= 1 << last; size *= 2) {
    for (const int count : {size - 1, size, size + 1, size + static_cast<int>(random() % size)}) {
      cases.push_back({{count}, all_axes, {.offset = static_cast<int>(random() % 5)}});
    }
  }
  return cases;
}

std::vector<Case> along_every_axis(const Shape& shape, const Arrangement& arrangement = {}) {
  std::vector<Case> cases{{shape, all_axes, arrangement}};
  for (int axis = 0; axis < shape.rank(); ++axis) cases.push_back({shape, axis, arrangement});
  return cases;
}

class ReduceShapes : public ReduceTest {};
TROIKA_ON_EVERY_DEVICE(ReduceShapes);

TEST_P(ReduceShapes, TakesEveryOperationOfEveryType) {
  expect_right(kinds(), {{{1}},
                         {{7}, all_axes, {.offset = 1}},
                         {{1024}},
                         {{9001}, all_axes, {.offset = 3}, {.offset = 3}},
                         {{37, 64}, 1},
                         {{5, 333}, 1},
                         {{70, 3}, 1},
                         {{37, 64}, 0},
                         {{333, 5}, 0},
                         {{3, 19, 35}, 1},
                         {{21, 50}, all_axes, {.offset = 1, .gaps = {3}}},
                         {{9, 11}, all_axes, {.gaps = {0, 1}, .rotation = 1, .flipped = 1}}});
}

TEST_P(ReduceShapes, TakesTheOtherIntegers) {
  const std::vector<Kind> others = kinds({Type::i8, Type::u16, Type::i16, Type::u32, Type::u64});
  if (others.empty()) GTEST_SKIP() << "set TROIKA_TEST_LARGE=1 to run it";
  expect_right(others, {{{1031}, all_axes, {.offset = 1}}, {{19, 36}, 0}, {{19, 36}, 1}});
}

TEST_P(ReduceShapes, TakesEverySizeAndOffset) {
  expect_right(kinds({Type::f32}), sizes_around_powers(1, 11));
}

TEST_P(ReduceShapes, TakesLargeSizesAtAnyOffset) {
  expect_right({{Type::f32, sum}, {Type::f32, min}, {Type::f32, max}}, sizes_around_powers(12, 18));
  expect_right(kinds({Type::f32}), sizes_around_powers(15, 16));
}

TEST_P(ReduceShapes, StartsAndEndsAnywhereInAVector) {
  std::vector<Case> cases;
  for (int offset = 0; offset <= 16; ++offset) {
    cases.push_back({{offset + 1}, all_axes, {.offset = 16 - offset}});
    cases.push_back({{300 + 3 * offset}, all_axes, {.offset = offset}, {.offset = offset / 2}});
  }
  expect_right({{Type::u8, sum},
                {Type::u8, argmin},
                {Type::f16, sum, true},
                {Type::bf16, max},
                {Type::f32, argmax},
                {Type::f32, dot_product},
                {Type::f64, norm},
                {Type::c32, dot_product}},
               cases);
}

TEST_P(ReduceShapes, TakesRowsAndColumnsOfEveryLength) {
  std::vector<Case> cases;
  for (const int length :
       {1, 2, 3, 4, 5, 8, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 132, 256, 257, 1028}) {
    const int lines = length < 20 ? 67 : 5;
    for (const int axis : {0, 1})
      cases.insert(cases.end(), {{{lines, length}, axis}, {{length, lines - 1}, axis}});
  }
  expect_right({{Type::f32, sum}, {Type::f32, variance}, {Type::f32, argmax}, {Type::u8, sum}}, cases);
}

TEST_P(ReduceShapes, TakesEachAxisOfEveryRank) {
  for (const Shape& shape : {Shape{}, {1}, {5}, {1, 1}, {1, 9, 1}, {3, 4, 5, 6}, {2, 3, 1, 2, 3, 2, 1, 2}}) {
    std::vector<Case> cases = along_every_axis(shape);
    for (Case test : along_every_axis(shape, {.gaps = {1, 1, 1, 1, 1, 1, 1, 1}})) {
      if (test.axis) *test.axis -= shape.rank();
      test.keeps_axes = true;
      cases.push_back(test);
    }
    expect_right({{Type::f32, sum}, {Type::f32, variance}, {Type::f32, argmin}, {Type::f32, dot_product}},
                 cases);
  }
}

TEST_P(ReduceShapes, TakesAnyView) {
  for (const Arrangement& view : {Arrangement{.offset = 1, .gaps = {3}},
                                  {.gaps = {4}},
                                  {.gaps = {0, 1}},
                                  {.rotation = 1},
                                  {.flipped = 1},
                                  {.flipped = 2},
                                  {.flipped = 3},
                                  {.rotation = 1, .flipped = 2},
                                  {.offset = 1, .gaps = {0, 3}, .rotation = 1, .flipped = 1},
                                  {.broadcast = 1},
                                  {.broadcast = 2},
                                  {.broadcast = 3}}) {
    expect_right(kinds({Type::f32}), along_every_axis({13, 36}, view));
  }
}

TEST_P(ReduceShapes, WritesAnyView) {
  std::vector<Case> cases;
  for (const Arrangement& view :
       {Arrangement{.offset = 1}, {.gaps = {1, 2}}, {.rotation = 1}, {.flipped = 3}}) {
    for (const int axis : {0, 1, 2}) cases.push_back({.shape = {5, 6, 16}, .axis = axis, .output = view});
  }
  expect_right({{Type::f32, sum}, {Type::f32, argmax}, {Type::bf16, max}, {Type::c32, dot_product}}, cases);
}

TEST_P(ReduceShapes, TakesADotProductOfTwoDifferentViews) {
  const std::vector<Arrangement> views{{}, {.offset = 1}, {.rotation = 1}, {.flipped = 3}, {.broadcast = 1}};
  std::vector<Case> cases;
  for (const Arrangement& a : views) {
    for (const Arrangement& b : views) {
      for (Case test : along_every_axis({12, 40}, a)) {
        test.other = b;
        test.conjugate = cases.size() % 2 == 0;
        cases.push_back(test);
      }
    }
  }
  expect_right({{Type::f32, dot_product}, {Type::c32, dot_product}}, cases);
}

TEST_P(ReduceShapes, TakesRandomShapesAndViews) {
  std::mt19937 random{7};
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const auto random_view = [&](int rank, bool may_broadcast) {
    Arrangement view{.offset = below(2) * below(17), .rotation = below(2) * below(rank)};
    for (int axis = 0; axis < rank; ++axis) {
      if (below(4) == 0) view.gaps[axis] = 1 + below(4);
      if (below(5) == 0) view.flipped |= 1U << axis;
      if (may_broadcast && below(12) == 0) view.broadcast |= 1U << axis;
    }
    return view;
  };
  const std::vector<Kind> all = kinds();
  for (int round = 0; round < 400 && !HasFailure(); ++round) {
    const int rank = 1 + below(4);
    std::vector<std::int64_t> extents(rank);
    for (std::int64_t& extent : extents) extent = 1 + below(5);
    extents[below(rank)] = 1 + below(300 / rank);
    const Case test{Shape{extents},
                    below(3) == 0 ? all_axes : below(2 * rank) - rank,
                    random_view(rank, true),
                    random_view(rank, true),
                    random_view(rank, false),
                    below(2) == 0,
                    below(2),
                    below(2) == 0};
    expect_right({all[random() % all.size()]}, {test});
  }
}

TEST_P(ReduceShapes, TakesLargeArraysOfEveryType) {
  expect_right(kinds(), {{{100'003}, all_axes, {.offset = 1}}, {{10'007, 4}, 0}, {{2, 30'011}, 1}});
}

TEST_P(ReduceShapes, TakesLargeArraysAlongEveryAxis) {
  const std::vector<Kind> some{{Type::f32, sum}, {Type::f32, variance}, {Type::f32, argmax}};
  for (const Shape& shape : {Shape{520, 1028}, {70'001, 3}, {3, 70'001}, {4099, 64}, {33, 65, 67}}) {
    expect_right(some, along_every_axis(shape));
  }
  expect_right(some, along_every_axis({301, 703}, {.offset = 1, .gaps = {2}}));
  expect_right(some, along_every_axis({40'001, 3}, {.gaps = {1}, .flipped = 1}));
  expect_right(some, along_every_axis({5, 130, 260}, {.rotation = 2}));
  // More planes than a grid has rows.
  expect_right(some, {{{66'000, 2, 3}, 1}});
}

TEST_P(ReduceShapes, CountsEveryElementOfALargeArrayOnce) {
  const Array ones = queue().upload(std::vector<float>(3'000'000, 1));
  std::mt19937 random{2};
  for (int round = 0; round < 60; ++round) {
    const int begin = round % 19;
    const int count = static_cast<int>(random() % (2'900'000 >> round % 12));
    EXPECT_EQ(reduced(ones.sliced(0, begin, begin + count), sum)[0], count) << "from " << begin;
  }
}

TEST_P(ReduceShapes, ReachesPastTwoToThe32ElementsOfALargeArray) {
  constexpr std::int64_t count = (std::int64_t{1} << 32) + 1;
  if (const auto reason = why_not_large(device(), count)) GTEST_SKIP() << *reason;
  for (const Type type : {Type::u8, Type::f32}) {
    if (why_not_large(device(), count * size_of(type))) continue;
    SCOPED_TRACE(name_of(type));
    const Array input{device(), type, {count}};
    queue().fill(input.buffer(), 0);
    fill(queue(), 1, input.selected(0, 0));
    fill(queue(), 1, input.selected(0, count - 1));
    EXPECT_EQ(reduced(input, sum)[0], 2);
    fill(queue(), 2, input.selected(0, count - 1));
    EXPECT_EQ(reduced(input, max)[0], 2);
    EXPECT_EQ(reduced(input, argmax)[0], count - 1);
    EXPECT_EQ(reduced(input, dot_product)[0], 5);
    // 2^32 + 1 is 641 * 6700417.
    Numbers ends(641);
    ends.front() = 1;
    ends.back() = 2;
    EXPECT_EQ(reduced(input.reshaped({641, count / 641}), sum, 1), ends);
    EXPECT_EQ(reduced(input.reshaped({count / 641, 641}), sum, 0), ends);
    if (type != Type::u8) continue;
    queue().fill(input.buffer(), 255);
    EXPECT_EQ(reduced(input, sum)[0], 255 * count);
  }
}

// Short enough for compute-sanitizer's racecheck.
TEST_P(ReduceShapes, IsCleanUnderSanitizers) {
  expect_right({{Type::f32, sum},
                {Type::f32, variance},
                {Type::f32, argmax},
                {Type::f64, norm},
                {Type::u8, sum},
                {Type::c32, dot_product}},
               {{{40'001}, all_axes, {.offset = 1}},
                {{33, 64}, 1},
                {{2, 9001}, 1},
                {{1100, 12}, 0},
                {{5, 7, 9}, all_axes, {.gaps = {1, 1, 1}, .rotation = 1}}});
}

}  // namespace
}  // namespace troika::test::reduction
