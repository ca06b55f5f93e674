#include <gtest/gtest.h>

#include <algorithm>

#include "tests/cli/command.hpp"

namespace troika::test {
namespace {

TEST(CompareCommand, RunsTheKernelNamedOnceOnEachDeviceNamed) {
  const Folder folder;
  const Outcome outcome = run_troika(folder, "compare fft -b cpu -b cpu:0 --json run.json");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(std::ranges::count(outcome.out, '\n'), 5) << outcome.out;  // Two tables of one row each.
  EXPECT_NE(outcome.out.find("fft c32-1024-batch32768  cpu:0"), std::string::npos) << outcome.out;
  EXPECT_NE(folder.get("run.json").find(R"("status": "ok")"), std::string::npos);
}

TEST(CompareCommand, RefusesBeforeAnyWork) {
  const Folder folder;
  EXPECT_TRUE(fails(run_troika(folder, "compare --json missing/run.json"), 2, "missing"));
  EXPECT_TRUE(fails(run_troika(folder, "compare -b cpu:9 --json run.json"), 1, "cpu:9"));
  EXPECT_EQ(folder.names(), "");
}

}  // namespace
}  // namespace troika::test
