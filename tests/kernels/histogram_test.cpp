#include "reference/histogram.hpp"

#include <algorithm>
#include <cmath>

#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/large.hpp"
#include "tests/support/random_views.hpp"
#include "troika/copy.hpp"
#include "troika/histogram.hpp"

namespace troika::test {
namespace {

class Histogram : public DeviceTest {
 protected:
  Numbers counts_of(const Array& input, std::int64_t bins, const HistogramOptions& options = {}) const {
    const Placed counts{queue(), Type::i64, {bins}, {.offset = bins % 3}};
    histogram(queue(), input, counts, options);
    return counts.read();
  }

  Array vector_of(Type type, const Numbers& values) const {
    return Placed{queue(), type, {values.size()}, values};
  }
};
TROIKA_ON_EVERY_DEVICE(Histogram);

TEST_P(Histogram, GivesNumPysCounts) {
  // In f64, 0.3, 0.6 and 0.7 lie just below 3, 6 and 7 times 0.1.
  const Numbers tenths{0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1};
  EXPECT_EQ(counts_of(vector_of(Type::f64, tenths), 10), (Numbers{1, 1, 2, 0, 1, 2, 1, 0, 1, 2}));
  EXPECT_EQ(counts_of(vector_of(Type::f32, tenths), 10, {.range = {{0, 1}}}),
            (Numbers{1, 1, 1, 1, 1, 1, 1, 1, 1, 2}));
  EXPECT_EQ(counts_of(vector_of(Type::u8, {5, 5, 5}), 4), (Numbers{0, 0, 3, 0}));
  EXPECT_EQ(counts_of(vector_of(Type::i8, {-128, -1, 0, 127}), 2), (Numbers{2, 2}));
  EXPECT_EQ(counts_of(vector_of(Type::f32, {NAN, -INFINITY, -0.0L, 2, 3, INFINITY}), 2, {.range = {{0, 2}}}),
            (Numbers{1, 1}));
  EXPECT_EQ(counts_of(Array{device(), Type::f32, {0, 3}}, 2), (Numbers{0, 0}));
}

TEST_P(Histogram, CountsNothingInARangeThatIsNotFinite) {
  for (const long double spoiler : {NAN, INFINITY}) {
    const Array values = vector_of(Type::f32, {1, 2, spoiler});
    EXPECT_EQ(counts_of(values, 2), (Numbers{0, 0}));
    const Placed edges{queue(), Type::f32, {3}, Numbers(3)};
    histogram_edges(queue(), values, edges);
    EXPECT_TRUE(std::ranges::all_of(edges.read(), [](long double edge) { return std::isnan(edge); }));
  }
}

TEST_P(Histogram, ValuesOnAndBesideEveryEdge) {
  for (const Type type : {Type::f32, Type::f64}) {
    const Numbers edges = reference::equal_edges(type, -0.7, 1234.56, 997);
    Numbers values;
    for (const long double edge : edges) {
      values.push_back(edge);
      for (const float way : {-INFINITY, INFINITY}) {
        values.push_back(type == Type::f32
                             ? std::nextafter(static_cast<float>(edge), way)
                             : std::nextafter(static_cast<double>(edge), static_cast<double>(way)));
      }
    }
    const Array input = vector_of(type, values);
    EXPECT_EQ(counts_of(input, 997, {.range = {{-0.7, 1234.56}}}), reference::histogram(values, edges));
    const Placed reported{queue(), Type::f64, {998}, {.flipped = 1}};
    histogram_edges(queue(), input, reported, {.range = {{-0.7, 1234.56}}});
    EXPECT_EQ(reported.read(), edges);
  }
}

TEST_P(Histogram, TakesRandomViewsOfEveryType) {
  RandomViews random{2};
  for (int trial = 0; trial < 120; ++trial) {
    const auto type = static_cast<Type>(trial % 12);
    const int rank = random.below(4);
    const Shape shape = random.shape(rank, 20000);
    const Placed input{queue(), type, shape, random.arrangement(rank, true)};
    const Numbers values = input.write(reference::random_numbers(type, shape.size(), trial, -140, 300));
    const int bins = random.one_of({1, 2, 7, 100, 256, 1000, 5000, 40000});
    // Each type's reductions take long to compile on a device that only imitates a GPU.
    const bool has_range = random.below(3) > 0 || (is_imitated_gpu() && type != Type::f32);
    const auto [least, most] = std::ranges::minmax(values);
    const HistogramRange range =
        has_range ? HistogramRange{random.below(100) / 4.0 - 20, random.below(3000) / 10.0 + 5}
                  : HistogramRange{static_cast<double>(least), static_cast<double>(most)};
    const Numbers counts = counts_of(input, bins, has_range ? HistogramOptions{range} : HistogramOptions{});
    ASSERT_TRUE(counts ==
                reference::histogram(values, reference::equal_edges(type, range.low, range.high, bins)))
        << to_string(input) << ", " << bins << " bins from " << range.low << " to " << range.high;
  }
}

TEST_P(Histogram, CountsBytesAtEveryAlignment) {
  for (const Type type : {Type::u8, Type::i8}) {
    const Numbers values = reference::random_numbers(type, 600011, 1, -128, 255);
    const Array all = vector_of(type, values);
    const Numbers edges = reference::equal_edges(type, -128, 256, 384);
    for (const auto& [first, count] :
         {std::pair{0, 600011}, {1, 2}, {3, 13}, {15, 18}, {5, 70000}, {16, 4096}}) {
      EXPECT_EQ(counts_of(all.sliced(0, first, first + count), 384, {.range = {{-128, 256}}}),
                reference::histogram(std::span{values}.subspan(first, count), edges))
          << first << ' ' << count;
    }
  }
}

TEST_P(Histogram, CountsMoreBinsThanSharedMemoryHolds) {
  const Numbers values = reference::random_numbers(Type::f32, 100000, 1, 0, 1);
  EXPECT_TRUE(counts_of(vector_of(Type::f32, values), 300000, {.range = {{0, 1}}}) ==
              reference::histogram(values, reference::equal_edges(Type::f32, 0, 1, 300000)));
}

TEST_P(Histogram, TakesUnevenEdgesOfAnyType) {
  const Numbers edges{-HUGE_VALL, -3, 0, 0, 1, 2, 4, 8, 100, 100};
  for (const Type type : {Type::u8, Type::f16, Type::f32, Type::i64}) {
    const Numbers values = reference::random_numbers(type, 5000, 1, -10, 110);
    for (const Type of_edges : {Type::f32, Type::f64, Type::i16}) {
      const Placed given{
          queue(), of_edges, {edges.size()}, {.offset = 1, .gaps = {of_edges == Type::f64 ? 1 : 0}}};
      const Numbers held = given.write(edges);
      const Placed counts{queue(), Type::u64, {edges.size() - 1}, {.gaps = {1}}};
      histogram(queue(), vector_of(type, values), given, counts);
      EXPECT_EQ(counts.read(), reference::histogram(values, held))
          << name_of(type) << ' ' << name_of(of_edges);
    }
  }
}

TEST_P(Histogram, MayOverwriteItsInput) {
  const Array values = vector_of(Type::i64, {0, 0, 2, 3});
  histogram(queue(), values, values, {.range = {{0, 4}}});
  EXPECT_EQ(queue().download<std::int64_t>(values), (std::vector<std::int64_t>{2, 0, 1, 1}));
}

TEST_P(Histogram, ReadsAChannelInPlaceAndDoesNotWait) {
  const Array image{device(), Type::u8, {500, 500, 3}};
  const Placed counts{queue(), Type::i64, {2}};
  fill(queue(), 200, image);
  const auto count_green = [&](const Queue& on) {
    histogram(on, image.selected(-1, 1), counts, {.range = {{0, 256}}});
  };
  EXPECT_LE(workspace_of([&] { count_green(queue()); }), 256);
  counts.poison();
  queue().replay(Graph{device(), count_green});
  EXPECT_EQ(counts.read(), (Numbers{0, 250000}));
}

TEST_P(Histogram, RefusesInWords) {
  const Array x{device(), Type::f32, {4}};
  const Array counts{device(), Type::i64, {4}};
  EXPECT_TRUE(refuses("the range from 2 to 1 runs backwards",
                      [&] { histogram(queue(), x, counts, {.range = {{2, 1}}}); }));
  EXPECT_TRUE(refuses("the range from 0 to inf is not finite",
                      [&] { histogram(queue(), x, counts, {.range = {{0, INFINITY}}}); }));
  EXPECT_TRUE(refuses("counts has shape (2, 2), but must be a vector",
                      [&] { histogram(queue(), x, counts.reshaped({2, 2})); }));
  EXPECT_TRUE(refuses("counts has shape (0,)", [&] { histogram(queue(), x, counts.sliced(0, 0, 0)); }));
  EXPECT_TRUE(refuses("edges has shape (4,), but 4 bin(s) need a vector of 5",
                      [&] { histogram(queue(), x, x, counts); }));
  EXPECT_TRUE(refuses("edges has shape (1,)", [&] { histogram_edges(queue(), x, x.sliced(0, 0, 1)); }));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "counts is f32, but must be i64 or u64",
                     [&] { histogram(queue(), x, x); }));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "input is c32, but must be real",
                     [&] { histogram(queue(), Array{device(), Type::c32, {4}}, counts); }));
}

TEST_P(Histogram, LargeCountsPass32Bits) {
  constexpr std::int64_t count = (std::int64_t{1} << 32) + 77;
  if (const auto why = why_not_large(device(), count)) GTEST_SKIP() << *why;
  const Array bytes{device(), Type::u8, {count}};
  fill(queue(), 0, bytes);
  fill(queue(), 255, bytes.selected(0, count - 1));
  EXPECT_EQ(counts_of(bytes, 2, {.range = {{0, 256}}}), (Numbers{count - 1, 1}));
  EXPECT_EQ(counts_of(bytes.selected(0, 0).broadcast_to({count}), 2, {.range = {{0, 256}}}),
            (Numbers{count, 0}));
}

}  // namespace
}  // namespace troika::test
