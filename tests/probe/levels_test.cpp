#include "model/probe/levels.hpp"

#include <gtest/gtest.h>

#include <random>
#include <utility>

namespace troika::test {
namespace {

using probing::Latency;
/// KiB and nanoseconds.
using Levels = std::vector<std::pair<std::size_t, double>>;

/// The caches in a curve that starts at 4 KiB.
Levels caches_in(const std::vector<double>& times) {
  std::vector<Latency> curve;
  curve.reserve(times.size());
  for (const double time : times) curve.push_back({std::size_t{4} << curve.size(), time});
  Levels levels;
  for (const Latency& cache : probing::caches_of(curve)) levels.emplace_back(cache.bytes, cache.seconds);
  return levels;
}

TEST(CacheLevels, AreFoundInAMeasuredCurve) {
  // An EPYC in a virtual machine, which had only part of its third level to itself.
  EXPECT_EQ(caches_in({1.8, 1.9, 1.7, 1.9, 4.5, 4.6, 4.4, 8, 13.3, 16.3, 21.3, 154, 170, 156, 221, 189, 205}),
            (Levels{{32, 1.7}, {256, 4.4}, {2048, 13.3}}));
}

TEST(CacheLevels, PassOverSpikesSlopesAndSizesBetweenLevels) {
  EXPECT_EQ(caches_in({2, 9, 2, 2, 6, 6, 90, 90}), (Levels{{32, 2}, {128, 6}}));
  EXPECT_EQ(caches_in({2, 2, 10, 10, 14, 14, 90, 90}), (Levels{{8, 2}, {128, 10}}));
  EXPECT_EQ(caches_in({2, 2, 5, 10, 10, 40, 90, 90}), (Levels{{8, 2}, {64, 10}}));
}

TEST(CacheLevels, NeverIncludeMainMemory) {
  EXPECT_EQ(caches_in({90, 90, 90, 90}), Levels{});
  EXPECT_EQ(caches_in({90}), Levels{});
  EXPECT_EQ(caches_in({2, 2, 90, 90, 90, 130, 135}), (Levels{{8, 2}}));
  EXPECT_EQ(caches_in({2, 2, 90, 90, 90, 500}), (Levels{{8, 2}}));
}

TEST(CacheLevels, AreThoseOfAnyNoisyStaircase) {
  std::mt19937 random{1};
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution{low, high}(random);
  };
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<double> times;
    Levels steps;
    for (double time = 1; steps.size() <= static_cast<std::size_t>(trial % 5); time *= between(2.2, 8)) {
      for (auto sizes = 2 + random() % 4; sizes > 0; --sizes) times.push_back(time * between(1, 1.3));
      steps.emplace_back(std::size_t{2} << times.size(), time);
    }
    const Levels found = caches_in(times);
    ASSERT_EQ(found.size() + 1, steps.size()) << trial;
    for (std::size_t level = 0; level < found.size(); ++level) {
      EXPECT_EQ(found[level].first, steps[level].first) << trial;
      EXPECT_NEAR(found[level].second / steps[level].second, 1.15, 0.15) << trial;
    }
  }
}

}  // namespace
}  // namespace troika::test
