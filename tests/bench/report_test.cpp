#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <random>
#include <sstream>

#include "tests/bench/made_up.hpp"
#include "tests/support/errors.hpp"

namespace troika::compare {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;
using testing::Not;

TEST(ReportText, TableRanksOnlyCorrectResults) {
  EXPECT_EQ(to_table(made_up_report()), R"(Device    Name      Driver
cpu:0     Some CPU  oneTBB
cuda:0    A "GPU"   CUDA 13.0
opencl:0  A "GPU"   OpenCL 3.0  same card as cuda:0

  Device     Rank       Kernel  With transfers  First call           Speed   Share of ceiling  vs CPU    Error
matmul f32-100
  cpu:0     tie 2  20.0 µs ±3%               -      500 ms     100 GFLOP/s  50% of arithmetic       -  1.0e-07
  cuda:0        1  10.0 µs ±3%     80.0 µs ±3%      500 ms     200 GFLOP/s    1% of bandwidth   2.00x  1.0e-07
  opencl:0  tie 2  20.0 µs ±3%     90.0 µs ±3%      500 ms     100 GFLOP/s   <1% of bandwidth     tie  1.0e-07
matmul f32-1000
  cpu:0         3  20.0 ms ±3%               -      500 ms     100 GFLOP/s  50% of arithmetic       -  1.0e-07
  cuda:0    tie 1  50.0 µs ±3%     1.00 ms ±3%      500 ms   40000 GFLOP/s  80% of arithmetic    400x  1.0e-07
  opencl:0  tie 1  51.0 µs ±3%     30.0 ms ±3%      500 ms   39216 GFLOP/s  78% of arithmetic    392x  1.0e-07
reduce sum-f32-1000000
  cpu:0         -        WRONG               -           -               -                  -       -      inf
  cuda:0        1  1.00 µs ±3%      400 µs ±3%      500 ms       4000 GB/s           in cache       -  1.0e-07
  opencl:0      -       FAILED               -           -               -                  -       -        -
matmul bf16-500
  cpu:0         2  10.0 ms ±3%               -      500 ms    25.0 GFLOP/s  12% of arithmetic       -  1.0e-07
  cuda:0        1  2.00 µs ±3%      200 µs ±3%      500 ms  125000 GFLOP/s       tensor cores   5000x  1.0e-07
  opencl:0      -      skipped               -           -               -                  -       -        -

Series        GPU       Overtakes the CPU, with transfers  Without transfers
matmul f32-N  cuda:0    between N = 100 and 1000           already at N = 100
matmul f32-N  opencl:0  not by N = 1000                    between N = 100 and 1000

in cache: the data stays there from call to call, so it outruns the memory's ceiling.
tensor cores: this product can use them, and the ceiling is that of the ordinary units.

reduce sum-f32-1000000 on cpu:0 is wrong: unwritten
reduce sum-f32-1000000 on opencl:0 failed: out of memory
matmul bf16-500 on opencl:0 was skipped: no bf16
)");
}

TEST(ReportText, CsvHasARowAResult) {
  const std::string csv = to_csv(made_up_report());
  EXPECT_EQ(std::ranges::count(csv, '\n'), 13);
  EXPECT_THAT(csv,
              testing::StartsWith("kernel,case,series,size,device,device_name,driver,same_hardware_as,"
                                  "status,rank,tied,kernel_s,kernel_spread_s,with_transfers_s,"
                                  "with_transfers_spread_s,first_call_s,gflop_per_s,gb_per_s,ceiling,"
                                  "share_of_ceiling,vs_cpu,error,error_bound,message,hash,devices_agree\n"));
  EXPECT_THAT(
      csv, HasSubstr(R"("matmul","f32-1000","f32-N",1000,"cuda:0","A ""GPU""","CUDA 13.0","",ok,1,1,)"
                     R"(5e-05,1.4826e-06,0.001,2.9652e-05,0.5,40000,240,arithmetic,0.8,400,1e-07,1e-06,"")"));
  EXPECT_THAT(csv, HasSubstr(R"("cuda:0",failed,,,,,,,,,,,,,,1e-06,"out of memory")"));
}

TEST(ReportText, NamesStayTextInASpreadsheetAndATerminal) {
  for (const std::string start : {"=", "+", "-", "@", " =", "\t=", "\r@"}) {
    Report report = made_up_report();
    report.devices[0].info.name = report.comparisons[0].name = start + "SUM(A1),\"\n\x1B[2J\xC2\x9B";
    const std::string shown = (start.size() == 1 ? start : " " + start.substr(1)) + "SUM(A1),\"\"  [2J ";
    EXPECT_THAT(to_csv(report),
                HasSubstr(fmt::format("\n\"matmul\",\"'{0}\",\"f32-N\",100,\"cpu:0\",\"'{0}\",", shown)));
    EXPECT_THAT(to_table(report), Not(HasSubstr("\x1B")));
  }
}

TEST(ReportText, JsonHasTheDocumentedFields) {
  Report report = made_up_report();
  report.runs[0].unavailable = {{Backend::opencl, "no loader \xFF"}};
  const Json json = Json::parse(to_json(report));
  const auto at = [&](const char* pointer) { return json.at(Json::json_pointer{pointer}).dump(); };

  EXPECT_EQ(at("/format"), R"("troika-compare")");
  EXPECT_EQ(at("/version"), "1");
  EXPECT_EQ(at("/host/system"), R"("Linux")");
  EXPECT_EQ(at("/runs/0/interrupted"), "false");
  EXPECT_EQ(at("/devices/1/name"), R"("A \"GPU\"")");
  EXPECT_EQ(at("/devices/1/driver"), R"("CUDA 13.0")");
  EXPECT_EQ(at("/devices/0/ceilings/rate.f32"), "200000000000.0");
  EXPECT_EQ(at("/devices/2/same_hardware_as"), R"("cuda:0")");
  EXPECT_EQ(at("/unavailable/0/backend"), R"("opencl")");
  EXPECT_EQ(at("/cases/1/name"), R"("f32-1000")");
  EXPECT_EQ(at("/cases/1/work/flops"), "2000000000.0");
  EXPECT_EQ(at("/cases/1/results/1/seconds/with_transfers/median"), "0.001");
  EXPECT_EQ(at("/cases/1/results/1/seconds/first_call"), R"({"median":0.5,"samples":[0.5],"spread":0.0})");
  EXPECT_EQ(at("/cases/1/results/0/share_of_ceiling"), "0.5");
  EXPECT_EQ(at("/cases/2/results/0"),
            R"({"device":"cpu:0","error":null,"message":"unwritten","status":"wrong"})");
  EXPECT_EQ(at("/cases/2/results/2"), R"({"device":"opencl:0","message":"out of memory","status":"failed"})");
  EXPECT_EQ(at("/cases/3/skipped"), R"([{"device":"opencl:0","message":"no bf16"}])");
  EXPECT_EQ(at("/crossovers/0/with_transfers"), R"({"ahead":1000,"behind":100})");
  EXPECT_EQ(at("/crossovers/1/with_transfers"), R"({"ahead":null,"behind":1000})");
}

TEST(ReportJson, ReadsBackAsItWasWritten) {
  Report interrupted = made_up_report();
  interrupted.runs[0].interrupted = true;
  interrupted.runs[0].unavailable = {{Backend::cuda, "no driver"}};
  for (const Report& report : {made_up_report(), merge(std::vector{made_up_report(), interrupted})}) {
    const Report read = from_json(to_json(report));
    EXPECT_EQ(to_json(read), to_json(report));
    EXPECT_EQ(to_html(read), to_html(report));
  }
}

TEST(ReportJson, OfTheEarliestFormLoadsAndMerges) {
  std::stringstream text;
  text << std::ifstream{TROIKA_BENCH_TESTS "/earliest_report.json"}.rdbuf();
  const Report old = from_json(text.str());
  EXPECT_EQ(old.runs.at(0).system, "Linux");
  EXPECT_THAT(to_table(old), HasSubstr("4.65 GB/s"));
  EXPECT_THAT(to_html(old), HasSubstr("not measured"));

  Report recent = old;
  recent.comparisons.at(0).work = reduce_work(ReduceOp::sum, Type::f32, {1 << 27});
  EXPECT_EQ(merge(std::vector{old, recent}).comparisons.size(), 1U);
  EXPECT_EQ(changes_since(old, recent).size(), 2U);
}

TEST(ReportJson, IsRefusedWithThePlaceOfItsFault) {
  const auto load_with = [](const char* pointer, const Json& value) {
    Json json = Json::parse(to_json(made_up_report()));
    json[Json::json_pointer{pointer}] = value;
    return [text = json.dump()] { return from_json(text); };
  };
  using test::refuses;
  EXPECT_TRUE(refuses("line 1", [] { return from_json("{\"format\": "); }));
  EXPECT_TRUE(refuses("troika-compare",
                      [] { return from_json(std::string(50'000, '[') + std::string(50'000, ']')); }));
  EXPECT_TRUE(refuses("troika-compare", load_with("/format", "troika-profile")));
  EXPECT_TRUE(test::throws(ErrorCode::unsupported, "version 2", load_with("/version", 2)));
  EXPECT_TRUE(refuses("devices[1].id", load_with("/devices/1/id", "cpu:0")));
  EXPECT_TRUE(refuses("devices[1].run", load_with("/devices/1/run", 1)));
  EXPECT_TRUE(refuses("cases[0].results[1].device", load_with("/cases/0/results/1/device", "cuda:7")));
  EXPECT_TRUE(refuses("results[0].status must be one of", load_with("/cases/0/results/0/status", "fine")));
  EXPECT_TRUE(refuses("results[0].error", load_with("/cases/0/results/0/error", 0.5)));
  EXPECT_TRUE(refuses("kernel.samples[1]", load_with("/cases/0/results/0/seconds/kernel/samples/1", 0)));
  EXPECT_TRUE(
      refuses("seconds.kernel.samples is missing", load_with("/cases/0/results/0/seconds", Json::object())));
  EXPECT_EQ(load_with("/a key of a later release", 1)().comparisons.size(), 4U);
}

TEST(ReportJson, WithAnyOneValueChangedIsRefusedOrShownWithFiniteFigures) {
  const Json whole = Json::parse(to_json(made_up_report()));
  const Json flat = whole.flatten();
  const std::vector<Json> values{0, -1, 1, 1e-12, 1e30, 1e300, "", nullptr, Json::array(), Json::object()};
  std::mt19937 random{1};
  int shown = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const std::string pointer = std::next(flat.begin(), static_cast<int>(random() % flat.size())).key();
    Json json = whole;
    json[Json::json_pointer{pointer}] = values[random() % values.size()];
    try {
      const Report report = from_json(json.dump());
      EXPECT_THAT(to_html(report) + to_csv(report), Not(HasSubstr("nan"))) << pointer;
      ++shown;
    } catch (const Error& error) {
      const std::size_t key_end = pointer.find_last_not_of("/0123456789") + 1;
      const std::size_t key_start = pointer.rfind('/', key_end - 1) + 1;
      const bool is_own_field = std::string_view{error.what()}.find(
                                    pointer.substr(key_start, key_end - key_start)) != std::string::npos;
      // A changed id or bound may show only where it is used.
      EXPECT_TRUE(is_own_field || pointer.ends_with("/id") || pointer.ends_with("/error_bound"))
          << pointer << ": " << error.what();
    }
  }
  EXPECT_GT(shown, 10);
  EXPECT_LT(shown, 60);
}

}  // namespace
}  // namespace troika::compare
