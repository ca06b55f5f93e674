#include "bench/compare/report.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "bench/compare/cases.hpp"

namespace troika::compare {
namespace {

DeviceInfo cpu_info() { return open_device("cpu").info(); }

TEST(RunCases, DoesNotTimeAWrongResult) {
  Case subject = parse_case("matmul/f32-8");
  subject.run = [](const Queue& queue, const Operands& operands) { queue.fill(operands.output.buffer(), 0); };
  const Report report = run_cases({subject}, {.devices = {cpu_info()}});

  const Result& result = report.comparisons.at(0).results.at(0);
  EXPECT_EQ(result.status, Status::wrong);
  EXPECT_TRUE(result.times.empty());
  EXPECT_FALSE(all_ok(report));
}

TEST(RunCases, KeepsTheOtherResultsWhenADeviceOrAKernelThrows) {
  Case broken = parse_case("matmul/f32-8");
  broken.run = [](const Queue&, const Operands&) {
    throw Error{ErrorCode::device_lost, "it fell off the bus"};
  };
  const Report report =
      run_cases({broken, parse_case("reduce/sum-f32-100")}, {.devices = {{.id = "cpu:9"}, cpu_info()}});

  EXPECT_EQ(report.comparisons.at(0).results.at(1).status, Status::failed);
  EXPECT_EQ(report.comparisons.at(0).results.at(1).message, "it fell off the bus");
  const Comparison& sums = report.comparisons.at(1);
  EXPECT_EQ(sums.results.at(0).device, "cpu:9");
  EXPECT_EQ(sums.results.at(0).status, Status::failed);
  EXPECT_EQ(sums.results.at(1).status, Status::ok);
  EXPECT_EQ(speedup(sums, sums.results.at(1)), 1.0);
  EXPECT_FALSE(all_ok(report));
  EXPECT_TRUE(all_ok({.comparisons = {{.results = {sums.results.at(1)}}}}));
}

Report made_up_report() {
  return {
      .machine =
          {.devices = {{.id = "cpu:0", .name = "Some CPU", .driver = "oneTBB"},
                       {.id = "cuda:0", .backend = Backend::cuda, .name = "A \"GPU\"", .driver = "13.0"}},
           .unavailable = {{Backend::opencl, "no loader \xFF"}}},
      .comparisons = {
          {parse_case("matmul/f32-1000"),
           {{"cpu:0", Status::ok, 1e-7, {0.03, 0.01, 0.02}}, {"cuda:0", Status::ok, 2e-7, {0.00005}}}},
          {parse_case("reduce/sum-f32-1000000"),
           {{"cpu:0", Status::wrong, INFINITY, {}, "unwritten"}, {"cuda:0", Status::ok, 0, {0.001, 0.003}}}},
          {parse_case("fft/c32-8"), {{"cuda:0", Status::failed, 0, {}, "out of memory"}}},
      }};
}

TEST(ReportText, TableRanksOnlyCorrectResults) {
  EXPECT_EQ(to_table(made_up_report()), R"(Device  Name      Driver
cpu:0   Some CPU  oneTBB
cuda:0  A "GPU"   13.0

Case                    Device       Time          Speed  vs CPU    Error
matmul f32-1000         cpu:0     20.0 ms    100 GFLOP/s   1.00x  1.0e-07
                        cuda:0  0.0500 ms  40000 GFLOP/s    400x  2.0e-07
reduce sum-f32-1000000  cpu:0       WRONG              -       -      inf
                        cuda:0    2.00 ms      2.00 GB/s       -  0.0e+00
fft c32-8               cuda:0     FAILED              -       -        -

reduce on cpu:0 is wrong: unwritten
fft on cuda:0 failed: out of memory
)");
}

TEST(ReportText, JsonHasTheDocumentedFields) {
  const nlohmann::json json = nlohmann::json::parse(to_json(made_up_report()));
  const auto at = [&](const char* pointer) { return json.at(nlohmann::json::json_pointer{pointer}).dump(); };

  EXPECT_EQ(at("/format"), R"("troika-compare")");
  EXPECT_EQ(at("/version"), "1");
  EXPECT_EQ(at("/devices/1/name"), R"("A \"GPU\"")");
  EXPECT_EQ(at("/devices/1/driver"), R"("13.0")");
  EXPECT_EQ(at("/unavailable/0/backend"), R"("opencl")");
  EXPECT_EQ(at("/cases/0/name"), R"("f32-1000")");
  EXPECT_EQ(at("/cases/0/work"), R"({"bytes":12000000.0,"flops":2000000000.0})");
  EXPECT_EQ(at("/cases/0/results/0"),
            R"({"device":"cpu:0","error":1e-07,)"
            R"("seconds":{"kernel":{"median":0.02,"samples":[0.03,0.01,0.02]}},"status":"ok"})");
  EXPECT_EQ(at("/cases/1/results/0"),
            R"({"device":"cpu:0","error":null,"message":"unwritten","status":"wrong"})");
  EXPECT_EQ(at("/cases/2/results/0"), R"({"device":"cuda:0","message":"out of memory","status":"failed"})");
}

}  // namespace
}  // namespace troika::compare
