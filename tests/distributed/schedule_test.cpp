// The schedule among simulated workers, whose true speeds need not be the estimates.
#include "distributed/schedule.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace troika::distributed {
namespace {

struct Outcome {
  std::vector<double> units;
  double seconds = 0;
};

Outcome simulate(std::int64_t units, std::int64_t most, const std::vector<double>& estimates,
                 const std::vector<double>& speeds) {
  Schedule schedule{units, most, estimates};
  Outcome outcome{std::vector<double>(speeds.size())};
  std::vector<double> free_at(speeds.size());
  std::vector<std::int64_t> held(speeds.size());
  std::int64_t next = 0;
  while (std::isfinite(std::ranges::min(free_at))) {
    const std::size_t worker = std::ranges::min_element(free_at) - free_at.begin();
    if (held[worker] > 0) schedule.finish(worker, held[worker], free_at[worker]);
    outcome.seconds = free_at[worker];
    const std::optional<Range> range = schedule.take(worker);
    if (!range) {
      free_at[worker] = INFINITY;
      continue;
    }
    EXPECT_EQ(range->begin, std::exchange(next, range->end));
    EXPECT_TRUE(range->size() >= 1 && range->size() <= most);
    held[worker] = range->size();
    outcome.units[worker] += static_cast<double>(range->size());
    free_at[worker] += static_cast<double>(range->size()) / speeds[worker];
  }
  EXPECT_EQ(next, units);
  return outcome;
}

TEST(Schedule, SharesInProportionToSpeed) {
  const Outcome outcome = simulate(8000, 256, {5, 2, 1}, {5, 2, 1});
  EXPECT_NEAR(outcome.units[0], 5000, 64);
  EXPECT_NEAR(outcome.units[1], 2000, 64);
  EXPECT_NEAR(outcome.units[2], 1000, 64);
}

TEST(Schedule, MeasuredSpeedsOverruleEstimates) {
  const Outcome outcome = simulate(8000, 256, {3, 1}, {1, 3});
  EXPECT_NEAR(outcome.units[1], 6000, 100);
}

TEST(Schedule, AFarSlowerWorkerSitsOut) { EXPECT_EQ(simulate(8000, 256, {1, 20}, {1, 20}).units[0], 0); }

TEST(Schedule, TheFastestTakesASingleUnit) { EXPECT_EQ(simulate(1, 1, {1, 4}, {1, 4}).units[1], 1); }

TEST(Schedule, HandsOutNothingOnceCancelled) {
  Schedule schedule{100, 10, {1}};
  EXPECT_TRUE(schedule.take(0));
  schedule.cancel();
  EXPECT_FALSE(schedule.take(0));
}

TEST(Schedule, MoreWorkersNeverCostATenthEvenIfMisjudged) {
  std::mt19937_64 random{5};
  std::uniform_real_distribution<double> octaves{-1, 1};
  for (int trial = 0; trial < 500; ++trial) {
    std::vector<double> speeds(2 + trial % 3);
    std::vector<double> estimates;
    for (double& speed : speeds) {
      speed = std::exp2(3 * octaves(random));
      estimates.push_back(speed * std::exp2(octaves(random)));
    }
    const auto units = static_cast<std::int64_t>(1000 + random() % 9000);
    const double alone = static_cast<double>(units) / std::ranges::max(speeds);
    EXPECT_LE(simulate(units, units / 8, estimates, speeds).seconds, 1.1 * alone) << "trial " << trial;
  }
}

}  // namespace
}  // namespace troika::distributed
