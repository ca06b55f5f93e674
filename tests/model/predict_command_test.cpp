#include <gmock/gmock.h>

#include "tests/cli/command.hpp"
#include "troika/predict.hpp"

namespace troika::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class PredictCommand : public testing::Test {
 protected:
  Outcome run(const std::string& arguments) const {
    return run_troika(folder_, arguments, "TROIKA_PROFILE_FILE=stored.json");
  }

  void save(const std::string& name, const std::vector<DeviceProfile>& profiles) const {
    save_profiles(folder_.path(name), profiles);
  }

  Folder folder_;
};

TEST_F(PredictCommand, PredictsForAnotherMachine) {
  const auto card = [](const char* id, double rate) {
    return DeviceProfile{.device = {.id = id,
                                    .backend = Backend::cuda,
                                    .kind = DeviceKind::gpu,
                                    .name = "Far\nGPU",
                                    .units = 4},
                         .measurements = {{"rate.f32", rate, "op/s"}, {"bandwidth.copy", 1e11, "B/s"}}};
  };
  save("far.json", {card("cuda:7", 1e12), card("cuda:8", 4e12)});
  const Outcome stated = run("predict --profile far.json --flops 2e12 --bytes 1e11 --no-startup");
  EXPECT_EQ(stated.status, 0) << stated.err;
  EXPECT_THAT(stated.out, ContainsRegex("cuda:7 +arithmetic +probed +2.00 s"));
  EXPECT_THAT(stated.out, ContainsRegex("cuda:8 \\* +memory +probed +1.00 s"));
  EXPECT_THAT(stated.out, HasSubstr("Far GPU"));
  EXPECT_THAT(stated.out, Not(HasSubstr("cpu:0")));
  EXPECT_THAT(run("predict --profile far.json matmul/f64-64").out, HasSubstr("cuda:7 cannot: it has no f64"));
}

TEST_F(PredictCommand, RestsOnEstimatesUntilTheDeviceIsProbed) {
  const std::string predict = "predict -b cpu matmul/f32-64";
  EXPECT_THAT(run(predict).out, HasSubstr("estimate"));
  const Outcome probed = run("probe -b cpu operations --seconds 0.05");
  ASSERT_EQ(probed.status, 0) << probed.err;
  const Outcome measured = run(predict + " --measure");
  EXPECT_EQ(measured.status, 0) << measured.err;
  EXPECT_THAT(measured.out, HasSubstr("timed"));
  EXPECT_THAT(measured.out, HasSubstr("The median error of 1 kernel times is"));
}

TEST_F(PredictCommand, RefusesWhatItCannotRead) {
  EXPECT_TRUE(fails(run("predict"), 2, "name cases"));
  EXPECT_TRUE(fails(run("predict --flops -1 -b cpu"), 2, "flops is -1"));
  EXPECT_TRUE(fails(run("predict fft --calls 0 -b cpu"), 2, "calls is 0"));
  EXPECT_TRUE(fails(run("predict fft --flops 1"), 2, "--flops"));
  EXPECT_TRUE(fails(run("predict fft --profile absent.json"), 2, "absent.json"));
}

TEST_F(PredictCommand, AutoGoesByTheStoredProfiles) {
  const std::vector<DeviceInfo> devices = list_devices().devices;
  if (devices.size() < 2) GTEST_SKIP() << "there is no device but the CPU";
  put_floats(folder_, "v.npy", {2}, {1, 2});
  const auto sum = [&] {
    return run_troika(folder_, "reduce v.npy --op sum",
                      "TROIKA_PROFILE_FILE=stored.json TROIKA_TRACE=trace.json");
  };
  EXPECT_TRUE(prints(sum(), "3\n"));
  EXPECT_THAT(folder_.get("trace.json"), HasSubstr("cpu:0 queue"));

  save("stored.json", {{.device = devices[0], .measurements = {{"startup", 100, "s"}}}});
  EXPECT_TRUE(prints(sum(), "3\n"));
  EXPECT_THAT(folder_.get("trace.json"), AllOf(HasSubstr(" queue"), Not(HasSubstr("cpu:0 queue"))));

  folder_.put("stored.json", "{");
  const Outcome damaged = sum();
  EXPECT_EQ(damaged.out, "3\n");
  EXPECT_THAT(damaged.err, AllOf(HasSubstr("no prediction"), HasSubstr("stored.json")));
}

}  // namespace
}  // namespace troika::test
