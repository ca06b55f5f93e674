#include "troika/predict.hpp"

#include <cmath>
#include <random>

#include "tests/support/errors.hpp"

namespace troika::test {
namespace {

constexpr PredictOptions on_device{.transfers = false, .startup = false};

/// Round figures: 10 multiprocessors of 64 processors, with S = 1e9 and K = 40.
DeviceProfile made_up_gpu() {
  return {.device = {.id = "opencl:0",
                     .backend = Backend::opencl,
                     .kind = DeviceKind::gpu,
                     .units = 10,
                     .warp_width = 32,
                     .memory_bytes = 8'000'000'000,
                     .max_shared_bytes = 16384,
                     .max_block_threads = 256},
          .measurements = {{"rate.f32", 640e9},
                           {"bandwidth.copy", 64e9},
                           {"launch.interval", 1e-6},
                           {"launch.latency", 1e-6},
                           {"transfer.latency", 1e-5},
                           {"transfer.upload.pageable", 10e9},
                           {"transfer.download.pageable", 5e9},
                           {"startup", 0.25}}};
}

DeviceProfile unmeasured_cpu() {
  return {
      .device = {.id = "cpu:0", .units = 8, .warp_width = 8, .max_shared_bytes = 1 << 28, .has_f64 = true}};
}

DeviceProfile unmeasured_h100() {
  return {.device = {.id = "cuda:0",
                     .backend = Backend::cuda,
                     .kind = DeviceKind::gpu,
                     .compute_capability = 90,
                     .units = 132,
                     .warp_width = 32,
                     .clock_mhz = 1980,
                     .has_f64 = true}};
}

TEST(Predict, TakesItsParametersFromTheProfile) {
  const DeviceModel model = model_of(made_up_gpu());
  EXPECT_EQ(model.processors, 64);
  EXPECT_EQ(model.warp_width, 32);
  EXPECT_EQ(model.shared_bytes, 16384U);
  EXPECT_DOUBLE_EQ(model.speed, 1e9);
  EXPECT_DOUBLE_EQ(model.access_cost, 40);
  EXPECT_TRUE(model.is_measured);

  const DeviceModel estimated = model_of(unmeasured_h100());
  EXPECT_EQ(estimated.processors, 128);
  EXPECT_DOUBLE_EQ(estimated.speed, 2 * 1.98e9);
  EXPECT_DOUBLE_EQ(estimated.f64_cost, 2);
  EXPECT_FALSE(estimated.is_measured);
}

TEST(Predict, AddsItsPartsAndNamesTheLargest) {
  const Work work{.flops = 64e9, .bytes = 3.2e9, .input_bytes = 2e9, .output_bytes = 1e9};
  const Prediction once = predict(made_up_gpu(), work);
  EXPECT_DOUBLE_EQ(once.arithmetic_seconds, 0.1);
  EXPECT_DOUBLE_EQ(once.memory_seconds, 0.05);
  EXPECT_DOUBLE_EQ(once.transfer_seconds, 0.4 + 2e-5);
  EXPECT_DOUBLE_EQ(once.seconds, 0.25 + 0.4 + 2e-5 + 0.1 + 1e-6);
  EXPECT_EQ(once.bottleneck, Bottleneck::transfers);
  EXPECT_EQ(predict(made_up_gpu(), work, {.transfers = false}).bottleneck, Bottleneck::startup);
  EXPECT_EQ(predict(made_up_gpu(), work, {.calls = 10}).bottleneck, Bottleneck::arithmetic);
  EXPECT_EQ(predict(made_up_gpu(), {.flops = 1e9, .bytes = 1e9}, on_device).bottleneck, Bottleneck::memory);
  EXPECT_EQ(predict(made_up_gpu(), {.flops = 1e3}, on_device).bottleneck, Bottleneck::launches);
}

TEST(Predict, RunsThreadsInWavesOfWholeWarps) {
  const auto seconds = [](double threads, int block = 0, std::size_t shared = 0) {
    const Work work{
        .flops = threads * 1e9, .threads = threads, .block_threads = block, .block_shared_bytes = shared};
    return predict(made_up_gpu(), work).arithmetic_seconds;
  };
  EXPECT_DOUBLE_EQ(seconds(1), 1);
  EXPECT_DOUBLE_EQ(seconds(640), 1);
  EXPECT_DOUBLE_EQ(seconds(641), 2);
  EXPECT_DOUBLE_EQ(seconds(640, 8), 4);
  EXPECT_DOUBLE_EQ(seconds(640, 32, 8192), 1);
  EXPECT_DOUBLE_EQ(seconds(640, 32, 8193), 2);
}

TEST(Predict, SendsCoupledDataThroughMemoryAgainWhereItDoesNotFit) {
  const auto seconds = [](double coupled) {
    return predict(made_up_gpu(), {.bytes = 64e9, .coupled_bytes = coupled}).memory_seconds;
  };
  EXPECT_DOUBLE_EQ(seconds(16384), 1);
  EXPECT_DOUBLE_EQ(seconds(32768), 2);
  EXPECT_DOUBLE_EQ(seconds(1e9), 3);
}

TEST(Predict, IsCorrectedByTimingsOfTheSameKernel) {
  const auto work = [](double gigabytes, const char* kernel) {
    return Work{.flops = gigabytes * 64e9, .bytes = gigabytes * 64e9, .launches = 0, .kernel = kernel};
  };
  DeviceProfile profile = made_up_gpu();
  profile.timings = {
      {work(1, "mine"), 2}, {work(4, "mine"), 32}, {work(2, "mine.odd"), 20}, {work(2, "other"), 99}};
  const auto seconds = [&](double gigabytes, const char* kernel) {
    return predict(profile, work(gigabytes, kernel), on_device).seconds;
  };
  EXPECT_NEAR(seconds(1, "mine"), 2, 1e-6);
  EXPECT_NEAR(seconds(2, "mine"), 8, 1e-6);
  EXPECT_NEAR(seconds(0.5, "mine"), 1, 1e-6);
  EXPECT_NEAR(seconds(8, "mine"), 64, 1e-6);
  EXPECT_NEAR(seconds(2, "mine.odd"), 20, 1e-6);
  EXPECT_NEAR(seconds(2, "mine.even"), 8, 1e-6);
  EXPECT_NEAR(seconds(2, "unknown"), 2, 1e-6);
  EXPECT_FALSE(predict(profile, work(2, "")).is_calibrated);
}

TEST(Predict, NeverGivesMoreWorkLessTime) {
  std::mt19937 engine{3};
  const auto amount = [&] { return std::exp(std::uniform_real_distribution{0.0, 30.0}(engine)); };
  for (const DeviceProfile& profile : {made_up_gpu(), unmeasured_cpu(), unmeasured_h100(), DeviceProfile{}}) {
    for (int trial = 0; trial < 200; ++trial) {
      Work work{
          .flops = amount(), .bytes = amount(), .threads = std::ceil(amount()), .coupled_bytes = amount()};
      const double before = predict(profile, work).seconds;
      (trial % 2 == 0 ? work.flops : work.bytes) *= 3;
      ASSERT_TRUE(std::isfinite(before) && before > 0);
      ASSERT_GE(predict(profile, work).seconds, before);
    }
  }
}

TEST(Predict, SaysWhyADeviceCannotDoTheWork) {
  const auto obstacle = [](const Work& work) { return predict(made_up_gpu(), work).obstacle; };
  EXPECT_EQ(obstacle({.type = Type::f64}), "it has no f64 arithmetic");
  EXPECT_EQ(obstacle({.input_bytes = 9e9}), "the data takes 9 GB of its 8");
  EXPECT_EQ(obstacle({.block_threads = 512}), "its blocks have at most 256 threads");
  EXPECT_TRUE(std::isinf(predict(made_up_gpu(), {.block_shared_bytes = 20000}).seconds));
  EXPECT_TRUE(refuses("the work's bytes is -1", [] { return predict(made_up_gpu(), {.bytes = -1}); }));
  EXPECT_TRUE(
      refuses("the work's flops is nan", [] { return predict(made_up_gpu(), {.flops = std::nan("")}); }));
  EXPECT_TRUE(refuses("calls is 0", [] { return predict(made_up_gpu(), {}, {.calls = 0}); }));
}

TEST(Predict, FollowsTheCurveOfTransfersAsFarAsItGoes) {
  DeviceProfile profile = unmeasured_h100();
  profile.measurements = {{"transfer.latency", 1, "s"},
                          {"transfer.upload.pageable", 1000, "B/s"},
                          {"transfer.upload.at.16384", 10, "s"},
                          {"transfer.upload.at.65536", 40, "s"},
                          {"transfer.download.at.16384", 7, "s"}};
  const auto seconds = [&](const Work& work) { return predict(profile, work).transfer_seconds; };
  EXPECT_DOUBLE_EQ(seconds({.input_bytes = 100}), 10);
  EXPECT_DOUBLE_EQ(seconds({.input_bytes = 32768}), 20);
  EXPECT_DOUBLE_EQ(seconds({.input_bytes = 100'000}), 101);
  EXPECT_DOUBLE_EQ(seconds({.output_bytes = 16384}), 7);
}

TEST(ChooseProfile, WeighsStartupAndTransfersWithNoMeasurements) {
  const std::array machine{unmeasured_cpu(), unmeasured_h100()};
  const auto square = [](int side) { return matmul_work(Type::f32, {side, side}, {side, side}); };
  EXPECT_EQ(choose_profile(machine, square(2048)), 0U);
  EXPECT_EQ(choose_profile(machine, square(2048), {.startup = false}), 1U);
  EXPECT_EQ(choose_profile(machine, square(2048), {.calls = 1000}), 1U);
  EXPECT_EQ(choose_profile(machine, square(16384)), 1U);
  EXPECT_EQ(choose_profile(machine, square(8), {.startup = false}), 0U);
}

TEST(ChooseProfile, TakesTheFirstOfThoseWithinNoise) {
  const Work work{.flops = 1e12, .kernel = "mine"};
  const auto taking = [&](double seconds) {
    DeviceProfile profile = unmeasured_h100();
    profile.timings.push_back({work, seconds});
    return profile;
  };
  EXPECT_EQ(choose_profile(std::array{taking(103), taking(100)}, work), 0U);
  EXPECT_EQ(choose_profile(std::array{taking(108), taking(104), taking(100)}, work), 1U);
}

TEST(ChooseProfile, PassesOverADeviceThatCannot) {
  const Work work{.flops = 1e15, .type = Type::f64};
  EXPECT_EQ(choose_profile(std::array{made_up_gpu(), unmeasured_cpu()}, work), 1U);
  EXPECT_TRUE(throws(ErrorCode::unsupported, "opencl:0: it has no f64",
                     [&] { return choose_profile(std::array{made_up_gpu()}, work); }));
  EXPECT_TRUE(refuses("no profile", [&] { return choose_profile({}, work); }));
}

TEST(ChooseDevice, TakesTheCpuForLittleWork) {
  EXPECT_EQ(choose_device(reduce_work(ReduceOp::sum, Type::f32, {1000})), open_device("cpu"));
}

}  // namespace
}  // namespace troika::test
