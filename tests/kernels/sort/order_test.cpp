// The order that the sort gives, for each type, length and view.
#include <cmath>
#include <limits>
#include <random>

#include "tests/kernels/sort/fixture.hpp"
#include "tests/support/guarded.hpp"
#include "tests/support/instruction_sets.hpp"
#include "tests/support/large.hpp"
#include "troika/copy.hpp"

namespace troika::test::sorting {
namespace {

using enum Type;

class SortOrder : public SortTest {
 protected:
  template <Element T>
  std::vector<T> sorted(const std::vector<T>& keys, const SortOptions& options = {}) const {
    const Guarded output{queue(), type_of<T>, {keys.size()}};
    sort(queue(), queue().upload(keys), output, options);
    return output.read<T>();
  }

  template <Element T>
  std::vector<std::int64_t> order_of(const std::vector<T>& keys, const SortOptions& options = {}) const {
    const Guarded indices{queue(), i64, {keys.size()}};
    argsort(queue(), queue().upload(keys), indices, options);
    return indices.read<std::int64_t>();
  }
};
TROIKA_ON_EVERY_DEVICE(SortOrder);

using Indices = std::vector<std::int64_t>;

TEST_P(SortOrder, PutsNansOfBothSignsLast) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const std::vector<float> six{3, nan, 1, -nan, 2, -infinity};
  EXPECT_EQ(order_of(six), (Indices{5, 2, 4, 0, 1, 3}));
  EXPECT_EQ(order_of(six, {.descending = true}), (Indices{0, 4, 2, 5, 1, 3}));
  for (const std::size_t repeats : {1, 50, 2000}) {
    std::vector<float> keys;
    for (std::size_t i = 0; i < repeats; ++i) keys.insert(keys.end(), six.begin(), six.end());
    const std::vector<float> result = sorted(keys);
    for (std::size_t i = 0; i < 4 * repeats; ++i) {
      ASSERT_EQ(result[i],
                i < repeats ? -infinity : std::floor(static_cast<float>(i) / static_cast<float>(repeats)))
          << i;
    }
    for (std::size_t i = 4 * repeats; i < result.size(); ++i) {
      ASSERT_TRUE(std::isnan(result[i]) && std::signbit(result[i]) == (i % 2 == 1)) << i;
    }
  }
}

TEST_P(SortOrder, TakesTheZerosAsEqual) {
  const std::vector<double> keys{0.0, -0.0, 5e-324, 0.0, -5e-324, -0.0};
  EXPECT_EQ(order_of(keys), (Indices{4, 0, 1, 3, 5, 2}));
  EXPECT_EQ(order_of(keys, {.descending = true}), (Indices{2, 0, 1, 3, 5, 4}));
}

TEST_P(SortOrder, IsStableWhenDescending) {
  EXPECT_EQ(order_of<std::int32_t>({1, 2, 1, 2}, {.descending = true}), (Indices{1, 3, 0, 2}));
  EXPECT_EQ(sorted<std::int32_t>({0, INT32_MIN, INT32_MAX}, {.descending = true}),
            (std::vector<std::int32_t>{INT32_MAX, 0, INT32_MIN}));
}

// Every version's tiles and thresholds are among these lengths.
TEST_P(SortOrder, SortsRepeatsAtTheEdgesOfTiles) {
  for (const int tile : {32, 64, 1000, 2048, 3072, 4096, 6144, 8192, 16384, 32768}) {
    for (const int count : {tile - 1, tile, tile + 1}) {
      std::vector<std::uint32_t> keys(count);
      for (int i = 0; i < count; ++i) keys[i] = 37 * i % 100;
      Indices order;
      std::vector<std::uint32_t> expected;
      for (std::uint32_t key = 0; key < 100; ++key) {
        // 73 is the inverse of 37.
        for (std::int64_t i = 73 * key % 100; i < count; i += 100) order.push_back(i);
        expected.resize(order.size(), key);
      }
      EXPECT_TRUE(sorted(keys) == expected) << count;
      EXPECT_TRUE(order_of(keys) == order) << count;
    }
  }
}

TEST_P(SortOrder, TakesEmptyArraysAndSingleKeys) {
  for (const Shape& shape : {Shape{0}, {3, 0}, {0, 3}, {1}, {700, 1}}) {
    for (const Kind& kind : {Kind{f32}, {i64, u16}, {.keys = u32, .indices = i64}})
      expect_sorts({kind, shape});
  }
}

TEST_P(SortOrder, SortsEachTypeAndDistributionBothWays) {
  for (const Type type : key_types) {
    for (const Draw draw : draws) {
      for (const bool descending : {false, true}) {
        const Kind pairs{type, size_of(type) == 4 ? u32 : u64};
        for (const Shape& shape : {Shape{40, 19}, {3, 700}, {9001}}) {
          expect_sorts({descending ? pairs : Kind{type}, shape, {descending}, draw});
        }
        expect_sorts({descending ? Kind{type} : pairs, {4500}, {descending}, draw, true});
      }
    }
  }
}

TEST_P(SortOrder, SortsShortRowsWithEachInstructionSet) {
  for_each_instruction_set(queue(), [&] {
    for (const Type type : key_types) {
      for (const int length : {2, 7, 16, 17, 63, 64, 127, 128, 129, 300}) {
        for (const Draw draw : {Draw::extremes, Draw::skewed, Draw::few}) {
          expect_sorts({{type, u16}, {3, length}, {length % 2 == 0}, draw, draw == Draw::few});
        }
      }
    }
  });
}

TEST_P(SortOrder, MovesValuesOfEverySizeAndMakesIndicesOfEveryType) {
  for (const Type keys : {i32, f64}) {
    for (const Shape& shape : {Shape{150, 31}, {2, 9000}}) {
      for (const Type values : {u8, f16, f32, c32, f64, c64}) {
        for (const bool in_place : {false, true}) {
          expect_sorts({{keys, values}, shape, {}, Draw::few, in_place, {.offset = 1}, {.offset = 3}});
        }
      }
      for (const Type indices : {i32, u32, i64, u64}) {
        expect_sorts({{.keys = keys, .indices = indices}, shape, {}, Draw::few, false, {}, {.offset = 1}});
      }
    }
  }
}

TEST_P(SortOrder, SortsRandomViewsAlongAnyAxis) {
  const std::array kinds{Kind{f32},
                         Kind{u64},
                         Kind{i32, u8},
                         Kind{f32, c64},
                         Kind{f64, f64},
                         Kind{u32, i64},
                         Kind{.keys = f32, .indices = i64},
                         Kind{.keys = i64, .indices = u32}};
  std::mt19937 random{8};
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  for (int round = 0; round < 160; ++round) {
    const int rank = 1 + below(3);
    const int axis = below(rank);
    std::vector<std::int64_t> extents(rank);
    for (std::int64_t& extent : extents) extent = 1 + below(3);
    extents[axis] = 1 + below(std::array{5, 70, 900, 7000}[below(4)]);
    const auto arrangement = [&](bool may_broadcast) {
      Arrangement made{.offset = below(4)};
      if (below(2) == 0) made.rotation = below(rank);
      if (below(3) == 0) made.gaps[below(rank)] = 1 + below(2);
      if (below(3) == 0) made.flipped = below(1 << rank);
      if (may_broadcast && below(6) == 0) made.broadcast = 1U << below(rank);
      return made;
    };
    const bool in_place = below(3) == 0;
    expect_sorts({kinds[round % kinds.size()],
                  Shape{extents},
                  {below(2) == 0, axis - rank * below(2)},
                  draws[below(draws.size())],
                  in_place,
                  arrangement(!in_place),
                  arrangement(false)});
  }
}

// These leave a CPU's cache, and give a GPU's blocks several tiles each, or many tiles to look back over.
TEST_P(SortOrder, SortsLongRowsAndManyRows) {
  expect_sorts({{u32}, {300'001}});
  expect_sorts({{f32}, {250'000}, {true}, Draw::uniform, true});
  expect_sorts({{f32, u32}, {110'000}, {}, Draw::extremes});
  expect_sorts({{.keys = i32, .indices = i64}, {2, 100'000}, {true}, Draw::skewed});
  expect_sorts({{f64, u64}, {70'000}, {true}, Draw::two_ends, true});
  expect_sorts({{i64, u64}, {70'000}, {}, Draw::rising});
  expect_sorts({{u32, u16}, {20, 9000}, {}, Draw::few});
  expect_sorts({{.keys = u64, .indices = i64}, {30'000, 5}});
}

TEST_P(SortOrder, SortsLargeArrays) {
  if (!is_real_gpu() && why_not_large(device(), 0)) GTEST_SKIP() << "it needs a GPU, or TROIKA_TEST_LARGE=1";
  expect_sorts({{u32}, {9'000'001}});
  expect_sorts({{f32, f32}, {5'000'000}, {true}, Draw::uniform, true});
  expect_sorts({{.keys = f64, .indices = i64}, {3'000'000}, {}, Draw::skewed});
  expect_sorts({{i64, c32}, {3, 700'000}, {}, Draw::few});
  expect_sorts({{u64}, {2'000'000}, {}, Draw::equal});
  expect_sorts({{i32, u64}, {40'000, 70}, {.axis = 0}});
  expect_sorts({{.keys = f32, .indices = i32}, {1100, 9000}, {}, Draw::extremes});
}

// The keys repeat with a period of 2^16, so each place in the result is known.
TEST_P(SortOrder, SortsALargeRowOfMoreThanTwoToThe32Keys) {
  constexpr std::int64_t period = 1 << 16;
  constexpr std::int64_t repeats = period + 3;
  if (const auto why = why_not_large(device(), 4 * period * repeats)) GTEST_SKIP() << *why;
  if (device().info().memory_bytes < 10 * period * repeats) GTEST_SKIP() << "it needs 40 GiB";
  std::vector<std::uint32_t> ascending(period);
  std::vector<std::uint32_t> shuffled(period);
  for (std::uint32_t i = 0; i < period; ++i) shuffled[i * 40503 % period] = ascending[i] = i * 65521;
  const Array keys{device(), u32, {repeats, period}};
  copy(queue(), queue().upload(shuffled), keys);
  const Array row = keys.reshaped({keys.size()});
  sort(queue(), row, row);
  for (const std::int64_t column : {std::int64_t{0}, repeats / 3, repeats - 1}) {
    const Array sample{device(), u32, {period}};
    copy(queue(), keys.reshaped({period, repeats}).selected(1, column), sample);
    EXPECT_TRUE(queue().download<std::uint32_t>(sample) == ascending) << column;
  }
}

}  // namespace
}  // namespace troika::test::sorting
