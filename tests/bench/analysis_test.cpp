#include "bench/compare/analysis.hpp"

#include <gtest/gtest.h>

#include "bench/compare/words.hpp"
#include "tests/bench/made_up.hpp"

namespace troika::compare {
namespace {

using Verdict = Change::Verdict;

TEST(CompareTimes, HaveAMedianAndASpreadThatAnOutlierDoesNotMove) {
  const Times times{{10, 11, 9, 12, 500}};
  EXPECT_EQ(times.median(), 11);
  EXPECT_DOUBLE_EQ(times.spread(), 1.4826);
  EXPECT_EQ(Times{}.median(), 0);
}

TEST(CompareTimes, TieWithinTheirNoise) {
  EXPECT_TRUE(is_tie({{9, 10, 11}}, {{11.5, 12.5, 13.5}}));
  EXPECT_FALSE(is_tie({{9.9, 10, 10.1}}, {{12.4, 12.5, 12.6}}));
  EXPECT_TRUE(is_tie({{10, 10, 10}}, {{10.15, 10.15, 10.15}}));
  EXPECT_FALSE(is_tie({{10, 10, 10}}, {{10.5, 10.5, 10.5}}));
  EXPECT_TRUE(is_tie({{10}}, {{10.9}}));  // One run says nothing of its spread.
}

TEST(CompareRanks, AreSharedByTiesAndDeniedToWrongResults) {
  const Report report = made_up_report();
  const auto rank = [&](int comparison, int result, Clock clock = &Result::kernel) {
    const Comparison& one = report.comparisons[comparison];
    const Rank found = rank_of(report, one, one.results[result], clock);
    return std::to_string(found.place) + (found.is_tied ? "=" : "");
  };
  EXPECT_EQ(rank(0, 0) + rank(0, 1) + rank(0, 2), "2=12=");
  EXPECT_EQ(rank(1, 0) + rank(1, 1) + rank(1, 2), "31=1=");
  EXPECT_EQ(rank(2, 0) + rank(2, 1) + rank(2, 2), "010");
  EXPECT_EQ(rank(0, 0, &Result::with_transfers), "1");  // The CPU needs none.
}

TEST(CompareReport, PassesOnlyIfEachCaseRanAndNothingIsWrong) {
  Report report = made_up_report();
  EXPECT_FALSE(passed(report));
  report.comparisons.erase(report.comparisons.begin() + 2);
  EXPECT_TRUE(passed(report));
  report.comparisons.back().results = {{"cpu:0", Status::skipped}};
  EXPECT_FALSE(passed(report));
}

TEST(CompareReport, KnowsOneCardThroughTwoApis) {
  Report report = made_up_machine();
  EXPECT_EQ(twin_of(report, report.devices[1]), nullptr);
  EXPECT_EQ(twin_of(report, report.devices[2]), &report.devices[1]);
  report.devices[2].info.pci_address = "0000:5e:00.0";  // Another of the same model.
  EXPECT_EQ(twin_of(report, report.devices[2]), nullptr);
  report.devices[1].info.pci_address = report.devices[2].info.pci_address = "";
  EXPECT_EQ(twin_of(report, report.devices[2]), nullptr);
}

TEST(CompareCrossover, IsWhereTheGpuPullsAheadForGood) {
  Report report = made_up_machine();
  // With transfers it wins at 20 but not at 40, ties at 80, and is wrong at 160. The sizes come in any order.
  for (const auto& [side, seconds] :
       {std::pair{640, 0.1}, {10, 3}, {20, 0.5}, {40, 2}, {80, 0.99}, {320, 0.2}}) {
    report.comparisons.push_back(product(side, {timed("cpu:0", 1), timed("cuda:0", 0.01, seconds)}));
  }
  report.comparisons.push_back(product(160, {timed("cpu:0", 1), {"cuda:0", Status::wrong}}));

  const std::vector<Crossover> found = crossovers(report);
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].device, "cuda:0");
  EXPECT_EQ(found[0].with_transfers.behind, 80);
  EXPECT_EQ(found[0].with_transfers.ahead, 320);
  EXPECT_EQ(found[0].on_device.behind, 0);
  EXPECT_EQ(found[0].on_device.ahead, 10);
}

TEST(CompareShare, IsOfTheCeilingThatBindsUnlessNoneHolds) {
  const Report report = made_up_machine();
  const auto expect_share = [&](const Work& work, const Result& result, Share::Of of, double fraction) {
    const Share share = share_of_ceiling(report, {.work = work}, result);
    EXPECT_EQ(share.of, of) << fraction;
    EXPECT_NEAR(share.fraction, fraction, 1e-3 * fraction);
  };
  const Shape square{1000, 1000};
  const auto sum_of = [](int count) { return reduce_work(ReduceOp::sum, Type::f32, {count}); };
  expect_share(matmul_work(Type::f32, square, square), timed("cpu:0", 0.02), Share::Of::arithmetic, 0.5);
  expect_share(sum_of(1'000'000), timed("cpu:0", 1e-3), Share::Of::memory, 0.4);  // Of reading.
  expect_share({.bytes = 4e6}, timed("cpu:0", 1e-3), Share::Of::memory, 0.2);     // Of copying.
  expect_share(matmul_work(Type::f32, square, square), timed("cuda:0", 5e-5), Share::Of::arithmetic, 0.8);
  expect_share(matmul_work(Type::f32, square, square, Precision::tf32), timed("cuda:0", 1e-5),
               Share::Of::tensor_cores, 4);
  expect_share(matmul_work(Type::bf16, square, square), timed("cuda:0", 8e-5), Share::Of::tensor_cores, 0.5);
  expect_share(sum_of(1'000'000), timed("cuda:0", 8e-7), Share::Of::cache, 2);
  expect_share(sum_of(1'000'000'000), timed("cuda:0", 8e-4), Share::Of::exceeded, 2);
  expect_share(matmul_work(Type::f64, square, square), timed("cpu:0", 1), Share::Of::unknown, 0);
}

TEST(CompareMerge, KeepsDevicesOfOneIdApartEachWithItsOwnCpu) {
  Report first = made_up_report();
  Report second = made_up_machine();
  first.runs[0].name = second.runs[0].name = "lab";
  second.comparisons = {product(100, {timed("cpu:0", 1), timed("cuda:0", 0.5)}),
                        product(7, {timed("cpu:0", 1)}), product(1000, {timed("cpu:0", 1)})};
  second.comparisons[2].work.flops *= 2;  // Another job under the same name.

  const Report both = merge(std::vector{first, second});
  ASSERT_EQ(both.devices.size(), 6U);
  EXPECT_EQ(both.devices[0].info.id, "lab/cpu:0");
  EXPECT_EQ(both.devices[4].info.id, "lab-2/cuda:0");
  EXPECT_EQ(twin_of(both, both.devices[4]), nullptr);
  EXPECT_EQ(twin_of(both, both.devices[5]), &both.devices[4]);
  ASSERT_EQ(both.comparisons.size(), 6U);
  EXPECT_EQ(both.comparisons[0].results.size(), 5U);
  EXPECT_EQ(cpu_result(both, both.comparisons[0], "lab-2/cuda:0")->kernel.median(), 1);

  const Report again = merge(std::vector{both, made_up_machine()});
  EXPECT_EQ(again.devices[4].info.id, "lab-2/cuda:0");
  EXPECT_EQ(again.devices[6].info.id, "run-3/cpu:0");
}

TEST(CompareBaseline, FlagsWhatIsBeyondBothTheThresholdAndTheNoise) {
  Report baseline = made_up_machine();
  baseline.comparisons = {product(100, {timed("cpu:0", 1), {"cuda:0", Status::wrong}})};
  const auto verdict = [&](const Result& result, double threshold = 0.1) {
    Report report = made_up_machine();
    report.comparisons = {product(100, {result, timed("cuda:0", 1)}), product(200, {result})};
    const std::vector<Change> changes = changes_since(baseline, report, threshold);
    EXPECT_EQ(changes.size(), 1U);
    return changes.at(0).verdict;
  };
  EXPECT_EQ(verdict(timed("cpu:0", 1.09)), Verdict::unchanged);
  EXPECT_EQ(verdict(timed("cpu:0", 1.11)), Verdict::slower);
  EXPECT_EQ(verdict(timed("cpu:0", 1.11), 0.2), Verdict::unchanged);
  EXPECT_EQ(verdict(timed("cpu:0", 0.8)), Verdict::faster);
  EXPECT_EQ(verdict({.device = "cpu:0", .status = Status::ok, .kernel = {{1, 1.3, 1.6}}}),
            Verdict::unchanged);
  EXPECT_EQ(verdict({"cpu:0", Status::skipped}), Verdict::broken);
}

TEST(CompareBaseline, FollowsADeviceByItsModel) {
  Report baseline = made_up_machine();
  baseline.comparisons = {product(100, {timed("cpu:0", 1), timed("cuda:0", 2), timed("opencl:0", 3)})};
  Report report = baseline;
  report.devices[0].info.name = "Another CPU";
  report.devices[2].info.id = report.comparisons[0].results[2].device = "opencl:1";

  const std::vector<Change> changes = changes_since(merge(std::vector{baseline}), report);
  ASSERT_EQ(changes.size(), 2U);
  EXPECT_EQ(changes[0].before.median(), 2);
  EXPECT_EQ(changes[1].device, "opencl:1");
  EXPECT_EQ(changes[1].before.median(), 3);
}

TEST(CompareNodes, OneThatIsSlowerThanItsLikeIsNamed) {
  std::vector<Report> nodes;
  for (const double seconds : {1.0, 1.1, 2.0, 1.0}) {
    Report& node = nodes.emplace_back(made_up_machine());
    node.runs[0].name = std::string{"node"}.append(std::to_string(nodes.size()));
    node.comparisons = {product(100, {timed("cpu:0", 9), timed("cuda:0", seconds)})};
  }
  nodes[3].devices[0].info.name = "An older CPU";
  nodes[3].comparisons[0].results[0] = timed("cpu:0", 90);
  EXPECT_EQ(troubles_in(merge(nodes)),
            std::vector<std::string>{"node3/cuda:0 is SLOW in 1 of 1 case(s): in matmul f32-100 it takes "
                                     "2.00 times as long as the same model elsewhere."});
}

}  // namespace
}  // namespace troika::compare
