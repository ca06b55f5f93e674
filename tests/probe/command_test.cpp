#include "tests/cli/command.hpp"

#include <gmock/gmock.h>

#include "tests/probe/samples.hpp"
#include "troika/profile.hpp"

namespace troika::test {
namespace {

using testing::HasSubstr;

class CommandProbe : public testing::Test {
 protected:
  Outcome run(const std::string& arguments, const std::string& file = "stored.json") const {
    return run_troika(folder, "probe " + arguments, "TROIKA_PROFILE_FILE=" + file);
  }
  Outcome measure(const std::string& arguments, const std::string& file = "stored.json") const {
    return run(arguments + " -b cpu --seconds 0.01", file);
  }

  const Folder folder;
};

TEST_F(CommandProbe, SaysWhatEachRatioMeans) {
  folder.put("saved.json", profile_version_1);
  EXPECT_TRUE(prints(run("--load saved.json"), R"(cuda:0  Some GPU  (CUDA 13.0, 2026-01-02T03:04:05Z)

rate: peak arithmetic, with a multiply-add as two operations
  f32                      60.0 TFLOP/s  the most that a kernel can reach without tensor cores
  f64                      15.0 TFLOP/s  an operation costs as much as 4.00 in f32

bandwidth: main memory, in bytes read plus bytes written
  copy                        3.00 TB/s  below 20.0 f32 operations a byte, a kernel waits for memory

latency: one load that waits for the one before
  level 1, to 128 KiB           20.0 ns  the wait for a load from the nearest cache

banks: reading the columns of a tile in shared memory
  32x33 tile                  32.0 TB/s  padding puts a column's words in different banks
  32x32 tile                  1.00 TB/s  32.0 times as slow with a whole column in one bank

blocks: copying a word a thread, against the size of a block
  32 threads                   500 GB/s  0.250 times the speed of the best block size
  256 threads                 2.00 TB/s  1.00 times the speed of the best block size
  1024 threads                        -  not measured: too large

operations: 2 timings, from which predictions are made

other measurements
  rate.f4                  1.00 PFLOP/s
)"));
  EXPECT_THAT(run("--load saved.json banks").out, testing::Not(HasSubstr("f32")));
  EXPECT_EQ(folder.names(), "saved.json");
}

TEST_F(CommandProbe, AddsToTheStoredProfile) {
  const Outcome first = measure("rate banks");
  EXPECT_EQ(first.status, 0) << first.err;
  EXPECT_THAT(first.out, HasSubstr("not measured: a CPU's shared memory is ordinary memory"));
  EXPECT_THAT(first.out, HasSubstr("Stored in stored.json"));
  EXPECT_EQ(measure("launch -b cpu:0 -o saved.json").status, 0);

  const std::vector<DeviceProfile> saved = load_profiles(folder.path("saved.json"));
  const std::vector<DeviceProfile> stored = load_profiles(folder.path("stored.json"));
  ASSERT_EQ(saved.size(), 1U);
  ASSERT_EQ(stored.size(), 1U);
  EXPECT_EQ(saved[0].measurements.size(), 3U);
  EXPECT_TRUE(stored[0].find("rate.f32") && stored[0].find("launch.latency") && stored[0].find("startup"));

  EXPECT_TRUE(prints(run("--show -b cpu -o again.json"), run("--load stored.json").out));
  EXPECT_EQ(folder.get("again.json"), folder.get("stored.json"));
}

TEST_F(CommandProbe, StoresNothingWhenProfilesAreOff) {
  EXPECT_EQ(measure("rate", "off").status, 0);
  EXPECT_TRUE(fails(run("--show", "off"), 2, "profiles are off"));
  EXPECT_TRUE(fails(run("--show -b cpu"), 0, "nothing is stored for cpu:0"));
  EXPECT_EQ(folder.names(), "");
}

TEST_F(CommandProbe, AStoreThatFailsCostsNeitherTheTableNorTheOutput) {
  folder.put("file", "");
  const Outcome outcome = measure("rate -o saved.json", "file/stored.json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cannot write the profile file 'file/stored.json'"));
  EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("f32"), testing::Not(HasSubstr("Stored"))));
  EXPECT_TRUE(load_profiles(folder.path("saved.json")).at(0).find("rate.f32"));
}

TEST_F(CommandProbe, RefusesBeforeItMeasures) {
  EXPECT_TRUE(fails(measure("rates"), 2, "'rates' is not a group; choose from rate, "));
  EXPECT_TRUE(fails(measure("-o nowhere/saved.json"), 2, "there is no folder"));
  EXPECT_TRUE(fails(run("--seconds 0"), 2, "more than 0"));
  EXPECT_TRUE(fails(run("-b cpu:9"), 1, "there is no device cpu:9"));
  EXPECT_TRUE(fails(run("--show --load x"), 2, "excludes"));
  EXPECT_TRUE(fails(run("--load none.json"), 2, "'none.json': it does not exist"));
  folder.put("stored.json", "{");
  EXPECT_TRUE(fails(measure("rate"), 2, "'stored.json': it is not JSON"));
  EXPECT_EQ(folder.get("stored.json"), "{");
}

}  // namespace
}  // namespace troika::test
