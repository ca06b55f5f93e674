// --reproducible, on OpenCL devices as they are and as lesser ones.
#include "troika/reproducible.hpp"

#include <gmock/gmock.h>

#include "reference/random.hpp"
#include "tests/cli/command.hpp"
#include "tests/support/devices.hpp"
#include "troika/profile.hpp"

namespace troika::test {
namespace {

using testing::HasSubstr;

constexpr std::array refusing{
    "matmul x.npy x.npy", "reduce x.npy --op sum",        "reduce x.npy x.npy --op dot", "fft x.npy",
    "scan x.npy",         "convolve x.npy --filter box:3"};
constexpr const char* without_fma = "TROIKA_OPENCL_FMA=off";

class CommandReproducible : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (IsSkipped() || HasFailure()) return;
    if (!can_reproduce(device().info()) || !can_reproduce(open_device("cpu").info())) {
      GTEST_SKIP() << "this device or the CPU cannot give reproducible results";
    }
    put_floats(folder, "x.npy", {16, 16}, reference::random_floats(256, 1));
  }

  [[nodiscard]] Outcome run(const std::string& command, const std::string& backend,
                            const std::string& before = "") const {
    return run_troika(folder, command + " --reproducible -b " + backend, before);
  }

  Folder folder;
};
TROIKA_ON_BACKEND(CommandReproducible, Backend::opencl);

TEST_P(CommandReproducible, PrintsWhatTheCpuPrints) {
  for (const char* command : refusing) {
    EXPECT_TRUE(prints(run(command, GetParam()), run(command, "cpu").out)) << command;
  }
}

TEST_P(CommandReproducible, IsRefusedByALesserDeviceUnlessTheResultIsAlwaysAlike) {
  for (const char* command : refusing) {
    const Outcome outcome = run(command, GetParam(), without_fma);
    EXPECT_TRUE(fails(outcome, 2, "needs a fused multiply-add")) << command;
  }
  for (const char* command : {"sort x.npy", "random --shape 9 --normal"}) {
    EXPECT_TRUE(prints(run(command, GetParam(), without_fma), run(command, "cpu").out)) << command;
  }
}

TEST_P(CommandReproducible, KeepsAutoFromADeviceThatWouldRefuse) {
  std::vector<DeviceProfile> profiles;
  for (const DeviceInfo& info : list_devices().devices) {
    const double rate = info.backend == Backend::opencl ? 1e12 : 1;
    profiles.push_back(
        {.device = info, .measurements = {{"rate.f32", rate, "op/s"}, {"bandwidth.copy", rate, "B/s"}}});
  }
  save_profiles(folder.path("profiles.json"), profiles);
  const std::string before =
      std::string{without_fma} + " TROIKA_PROFILE_FILE=profiles.json TROIKA_TRACE=trace.json";
  ASSERT_EQ(run_troika(folder, "scan x.npy -b auto", before).status, 0);
  ASSERT_THAT(folder.get("trace.json"), HasSubstr("opencl:"));
  EXPECT_TRUE(prints(run("scan x.npy", "auto", before), run("scan x.npy", "cpu").out));
}

TEST_P(CommandReproducible, DevicesSaysWhatIsLacking) {
  EXPECT_THAT(run_troika(folder, "devices", without_fma).out, HasSubstr("fused multiply-add  no\n"));
  EXPECT_THAT(run_troika(folder, "devices --json", "TROIKA_OPENCL_DENORMALS=off").out,
              HasSubstr("\"has_denormals\": false"));
}

TEST_P(CommandReproducible, CompareFindsTheSameHashesAndSkipsWhatCannotKeepTheMode) {
  const std::string compare = "compare --seconds 0.001 --no-probe -b cpu ";
  const Outcome all = run(compare + "--size 64 all", GetParam());
  EXPECT_EQ(all.status, 0) << all.out;
  EXPECT_THAT(all.out, HasSubstr("agree bit for bit in 12 of the 12 case(s)"));

  // Each of the kernels that take the option is given it, on built-in data and on a file.
  const Outcome lesser =
      run(compare + "--size 64 reduce/dot-f32-N fft/filter-c32-N matmul reduce fft convolve scan", GetParam(),
          without_fma);
  EXPECT_EQ(lesser.status, 0) << lesser.out;
  EXPECT_THAT(lesser.out, HasSubstr("no hashes were compared"));
  for (const char* kernel :
       {"matmul --input x.npy x.npy", "reduce --input x.npy", "reduce --op dot --input x.npy x.npy",
        "fft --input x.npy", "scan --input x.npy", "convolve --filter box:3 --input x.npy"}) {
    EXPECT_THAT(run(compare + kernel, GetParam(), without_fma).out,
                testing::ContainsRegex("was skipped: .* needs a fused"))
        << kernel;
  }
}

}  // namespace
}  // namespace troika::test
