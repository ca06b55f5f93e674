#include "tests/cli/command.hpp"

#include "tests/support/devices.hpp"
#include "tests/support/tuning.hpp"
#include "troika/matmul.hpp"

namespace troika::test {
namespace {

bool has(const std::string& text, std::string_view words) { return text.find(words) != std::string::npos; }

class CommandTune : public testing::Test {
 protected:
  Outcome run(const std::string& arguments, const std::string& before = "") const {
    return run_troika(folder, arguments + " -b cpu", before);
  }

  const Device device = open_device("cpu");
  const Folder folder;
  const ScopedTuningFile file{device, folder.path("tuning.txt")};
};

TEST_F(CommandTune, ShowsAndClears) {
  store_tuning(device.info(), {"matmul", "f32-full-256", "wide", 0.002, "old driver"});
  store_tuning(device.info(), {"my.scan", "long", "narrow"});
  const std::string start = "Tuning file: " + tuning_path() + "\n\ncpu:0  " + device.info().name + "\n";
  EXPECT_TRUE(prints(
      run("tune --show matmul"),
      start + "Operation  Class         Variant          Time  Driver\n"
              "matmul     f32-full-256  wide        2.0000 ms  old driver\n"
              "Ignored, since this release has no such class or variant here: matmul f32-full-256 wide\n"));
  store_tuning(device.info(), {"matmul", "f32-full-256", matmul_variants(device, Type::f32).front()});
  EXPECT_FALSE(has(run("tune --show").out, "Ignored"));
  EXPECT_TRUE(has(run("tune --clear matmul").out, "Removed 1 entry of cpu:0"));
  EXPECT_TRUE(has(run_troika(folder, "tune --show").out, "narrow"));
  EXPECT_TRUE(has(run("tune --clear").out, "Removed 1 entry of cpu:0"));
  EXPECT_TRUE(prints(run("tune --show"), start + "Nothing is stored.\n"));
}

TEST_F(CommandTune, SaysWhatItDidNotReach) {
  const Outcome outcome = run("tune --type f32 --seconds 1e-9");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(has(outcome.out, "not reached: no time")) << outcome.out;
  EXPECT_TRUE(has(outcome.err, "5 of 5 classes did not fit")) << outcome.err;
  EXPECT_EQ(folder.names(), "");
}

TEST_F(CommandTune, ADamagedFileStopsTuningButNotMatmul) {
  const std::string damaged = "troika-tuning 1\nrubbish\n";
  folder.put("tuning.txt", damaged);
  for (const char* arguments : {"tune", "tune --show", "tune --clear"})
    EXPECT_TRUE(fails(run(arguments), 2, "tuning.txt': line 2"));
  put_floats(folder, "a.npy", {1}, {3});
  const Outcome outcome = run("matmul a.npy a.npy");
  EXPECT_TRUE(prints(outcome, "9\n"));
  EXPECT_TRUE(has(outcome.err, "tuning.txt': line 2")) << outcome.err;
  EXPECT_EQ(folder.get("tuning.txt"), damaged);
}

TEST_F(CommandTune, BadUsageIsStatusTwo) {
  EXPECT_TRUE(fails(run("tune transpose"), 2, "'transpose' cannot be tuned; choose from matmul"));
  EXPECT_TRUE(fails(run("tune --seconds 0"), 2, "more than 0"));
  EXPECT_TRUE(fails(run("tune --seconds nan"), 2, "more than 0"));
  EXPECT_TRUE(fails(run("tune --type i32"), 2, "--type"));
  EXPECT_TRUE(fails(run("tune --clear --type f32"), 2, "excludes"));
  EXPECT_TRUE(fails(run("tune --clear ''"), 2, "empty"));
  EXPECT_TRUE(fails(run("tune", "TROIKA_TUNING_FILE=off"), 2, "tuning is off"));
}

class CommandTuneOnDevice : public DeviceTest {};
TROIKA_ON_EVERY_DEVICE(CommandTuneOnDevice);

// How far it gets depends on the machine, but the table and the file agree.
TEST_P(CommandTuneOnDevice, StoresWhatItSaysItDoes) {
  const Folder folder;
  const ScopedTuningFile file{device(), folder.path("tuning.txt")};
  const Outcome outcome = run_troika(folder, "tune matmul --type f32 --seconds 2 -b " + GetParam());
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_TRUE(has(outcome.out, "f32-full-256")) << outcome.out;
  std::size_t stored = 0;
  for (std::size_t at = 0; (at = outcome.out.find("  stored\n", at + 1)) != std::string::npos;) ++stored;
  EXPECT_EQ(list_tuning(device().info()).size(), stored) << outcome.out;
}

}  // namespace
}  // namespace troika::test
