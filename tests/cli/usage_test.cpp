// Help, the list of devices, and each kind of failure with its exit status.
#include <unistd.h>

#include "tests/cli/command.hpp"
#include "troika/device_info.hpp"
#include "troika/version.hpp"

namespace troika::test {
namespace {

class CommandUsage : public testing::Test {
 protected:
  CommandUsage() {
    put_floats(folder, "a.npy", {2, 3}, {1, 2, 3, 4, 5, 6});
    put_floats(folder, "v.npy", {4}, {1, 2, 3, 4});
    io::write_file(folder.path("a.png"), random_array(Type::u8, {80, 80, 3}));
  }

  Outcome run(const std::string& arguments, const std::string& before = "") const {
    return run_troika(folder, arguments, before);
  }

  /// The device does not exist, so status 2 shows that the mistake was found before one was opened.
  testing::AssertionResult is_refused(const std::string& arguments, std::string_view words) const {
    const std::string names = folder.names();
    const Outcome outcome = run(arguments, "TROIKA_BACKEND=cpu:99");
    EXPECT_EQ(folder.names(), names);
    return fails(outcome, 2, words);
  }

  Folder folder;
};

bool has(const Outcome& outcome, const std::string& words) {
  return outcome.status == 0 && outcome.out.find(words) != std::string::npos;
}

TEST_F(CommandUsage, VersionAndHelpGoToStandardOutput) {
  EXPECT_TRUE(prints(run("--version"), "troika " + std::string{version()} + "\n"));
  EXPECT_TRUE(has(run("--help"), "convolve"));
  EXPECT_TRUE(has(run("convolve --help"), "--border-value"));
}

TEST_F(CommandUsage, DevicesListsEachDeviceAndEachAbsence) {
  const Outcome text = run("devices");
  const Outcome json = run("devices --json");
  const DeviceList list = list_devices();
  for (const DeviceInfo& info : list.devices) {
    EXPECT_TRUE(has(text, info.id + "  " + info.name + "\n")) << text.out;
    EXPECT_TRUE(has(json, "\"id\": \"" + info.id + "\"")) << json.out;
    EXPECT_TRUE(has(json, "\"warp_width\": " + std::to_string(info.warp_width) + ",")) << json.out;
    EXPECT_TRUE(has(json, std::string{"\"has_tensor_maps\": "} + (info.has_tensor_maps ? "true" : "false")));
  }
  for (const UnavailableBackend& absent : list.unavailable) {
    const std::string backend{name_of(absent.backend)};
    EXPECT_TRUE(has(text, backend + " is unavailable: " + absent.reason)) << text.out;
    EXPECT_TRUE(has(json, "\"backend\": \"" + backend + "\",\n      \"reason\"")) << json.out;
  }
}

TEST_F(CommandUsage, BadUsageIsStatusTwo) {
  EXPECT_TRUE(is_refused("", "a subcommand is needed"));
  EXPECT_TRUE(is_refused("matmull a.npy", "'matmull' is not a subcommand"));
  EXPECT_TRUE(is_refused("matmul a.npy", "B is required; see troika matmul --help"));
  EXPECT_TRUE(is_refused("fft v.npy --fast", "--fast"));
  EXPECT_TRUE(is_refused("fft v.npy -o ''", "empty"));
  EXPECT_TRUE(is_refused("fft v.npy --axes 0,", "whole number"));
  EXPECT_TRUE(is_refused("fft v.npy -b metal", "metal"));
  EXPECT_TRUE(is_refused("reduce v.npy --op product", "sum, min, max"));
  EXPECT_TRUE(is_refused("reduce v.npy --op sum --axis -2", "no axis -2"));
  EXPECT_TRUE(is_refused("reduce v.npy --op sum --axis 0,1", "whole number"));
  EXPECT_TRUE(is_refused("reduce v.npy --op sum --ddof 1", "needs --op var"));
  EXPECT_TRUE(is_refused("reduce v.npy --op sum --conjugate", "needs --op dot"));
  EXPECT_TRUE(is_refused("reduce v.npy a.npy --op sum", "only --op dot"));
  EXPECT_TRUE(is_refused("reduce v.npy --op dot", "a second file"));
  EXPECT_TRUE(is_refused("reduce v.npy a.npy --op dot", "equal shapes"));
  EXPECT_TRUE(is_refused("convolve a.npy --filter sharpen --type f16", "f32, f64"));
  EXPECT_TRUE(is_refused("compare -b cpu fft matmul transpose", "transpose"));
}

TEST_F(CommandUsage, BadFiltersAreStatusTwo) {
  const std::string convolve = "convolve a.png -o b.png --filter ";
  EXPECT_TRUE(is_refused(convolve + "gaussian", "gaussian:SIGMA"));
  EXPECT_TRUE(is_refused(convolve + "gaussian:1,5", "not '1,5'"));
  EXPECT_TRUE(is_refused(convolve + "gaussian:-1", "sigma"));
  EXPECT_TRUE(is_refused(convolve + "box:2.5", "whole number"));
  EXPECT_TRUE(is_refused(convolve + "box:99999999999999999999", "out of range"));
  EXPECT_TRUE(is_refused(convolve + "v.npy", "(rows, columns)"));
  EXPECT_TRUE(is_refused(convolve + "sharpen --border edge", "nearest"));
  EXPECT_TRUE(is_refused(convolve + "sharpen --border-value 1", "--border constant"));
  EXPECT_TRUE(is_refused(convolve + "sharpen --method winograd", "automatic, direct, fft"));
}

TEST_F(CommandUsage, BadInputIsStatusTwo) {
  folder.put("c.npy", npy_file("<c8", {1}, bytes_of<float>({1, 2})));
  folder.put("cut.png", folder.get("a.png").substr(0, 999));
  folder.put("table.csv", "1,2\n3,x\n");
  EXPECT_TRUE(is_refused("matmul a.npy a.npy -o c.npy", "(2, 3) and (2, 3)"));
  EXPECT_TRUE(is_refused("fft 'no\nsuch.npy'", "such.npy': No such file"));
  EXPECT_TRUE(is_refused("fft cut.png -o b.npy", "cut short"));
  EXPECT_TRUE(is_refused("fft table.csv", "line 2 has 'x'"));
  EXPECT_TRUE(is_refused("reduce c.npy --op max", "complex"));
  EXPECT_TRUE(is_refused("convolve c.npy --filter sharpen", "complex"));
  EXPECT_TRUE(is_refused("convolve v.npy --filter sharpen", "shape (4,)"));
}

TEST_F(CommandUsage, BadOutputIsStatusTwo) {
  EXPECT_TRUE(is_refused("fft v.npy -o b.bin", "must end in"));
  EXPECT_TRUE(is_refused("fft v.npy -o absent/b.npy", "no folder 'absent'"));
  EXPECT_TRUE(is_refused("convolve a.npy --filter sharpen -o b.png", "write .npy"));
  EXPECT_TRUE(is_refused("convolve a.png --filter sharpen", "-o"));
}

TEST_F(CommandUsage, AnOutputThatNamesAnInputIsRefused) {
  const std::string old = folder.get("a.npy");
  ASSERT_EQ(::symlink("a.npy", folder.path("link.npy").c_str()), 0);
  for (const char* arguments :
       {"matmul v.npy a.npy -o a.npy", "reduce a.npy --op sum -o ./a.npy", "fft a.npy -o link.npy",
        "convolve a.png --filter a.npy -o a.npy", "fft a.png -o a.png"}) {
    EXPECT_TRUE(is_refused(arguments, "would replace the input")) << arguments;
  }
  EXPECT_EQ(folder.get("a.npy"), old);
}

TEST_F(CommandUsage, BadTransformsAreStatusTwo) {
  folder.put("c.npy", npy_file("<c8", {2}, bytes_of<float>({1, 2, 3, 4})));
  folder.put("a.wav", wav_file({}, "1234"));
  folder.put("empty.wav", wav_file({}, ""));
  put_floats(folder, "scalar.npy", {}, {1});
  put_floats(folder, "stack.npy", {1, 1, 2}, {1, 2});
  for (const auto& [arguments, words] : {std::pair{"v.npy --axes 1", "no axis 1"},
                                         {"a.npy --axes 1,-1", "axis 1 twice"},
                                         {"scalar.npy", "a single value"},
                                         {"empty.wav", "no samples"},
                                         {"v.npy --norm none", "backward, ortho, forward"},
                                         {"c.npy --real", "leave out --real"},
                                         {"c.npy --inverse --length 3", "needs --inverse --real"},
                                         {"c.npy --inverse --real --length 4", "2 or 3 point(s)"},
                                         {"v.npy --rate 0", "above 0"},
                                         {"v.npy --rate nan", "above 0"},
                                         {"v.npy --rate 8000 -o b.npy", "neither -o nor --inverse"},
                                         {"a.npy --rate 8000 --axes 0,1", "one axis"},
                                         {"v.npy -o b.png", "not shape (4,)"},
                                         {"a.wav -o b.png", "a sound's spectrum"},
                                         {"stack.npy -o b.png", "--axes 0,1"},
                                         {"a.png --inverse -o b.png", "--inverse gives a signal"}}) {
    EXPECT_TRUE(is_refused(std::string{"fft "} + arguments, words)) << arguments;
  }
}

TEST_F(CommandUsage, TheOptionOverridesTheEnvironmentAndAnAbsentDeviceIsStatusOne) {
  EXPECT_TRUE(fails(run("reduce v.npy --op sum", "TROIKA_BACKEND=cpu:99"), 1, "cpu:99"));
  EXPECT_TRUE(prints(run("reduce v.npy --op sum -b cpu", "TROIKA_BACKEND=cpu:99"), "10\n"));
  EXPECT_TRUE(prints(run("reduce v.npy --op sum", "TROIKA_BACKEND="), "10\n"));
  for (const UnavailableBackend& absent : list_devices().unavailable) {
    EXPECT_TRUE(fails(run("fft v.npy -b " + std::string{name_of(absent.backend)}), 1, absent.reason));
  }
}

TEST_F(CommandUsage, RunningOutOfMemoryIsStatusOne) {
  put_floats(folder, "tall.npy", {1 << 25, 0}, {});
  put_floats(folder, "wide.npy", {0, 1 << 25}, {});
  EXPECT_TRUE(fails(run("matmul tall.npy wide.npy -b cpu -o c.npy"), 1, "cpu:0"));
}

TEST_F(CommandUsage, AFailedWriteIsStatusOneAndHarmsNoFile) {
  EXPECT_TRUE(fails(run("reduce v.npy --op sum -b cpu 1<v.npy"), 1, "standard output"));
  ASSERT_EQ(::symlink("/dev/full", folder.path("full.csv").c_str()), 0);
  EXPECT_TRUE(fails(run("reduce v.npy --op sum -b cpu -o full.csv"), 1, "No space left"));
  for (const std::string name : {"old.npy", "old.png", "old.jpg", "old.ppm"}) {
    folder.put(name, "old");
    const std::string names = folder.names();
    EXPECT_TRUE(fails(run("convolve a.png --filter sharpen -b cpu -o " + name, "ulimit -f 1;"), 1,
                      "cannot write '" + name + "': File too large"));
    EXPECT_EQ(folder.get(name), "old");
    EXPECT_EQ(folder.names(), names);
  }
}

}  // namespace
}  // namespace troika::test
