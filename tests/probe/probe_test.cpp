// The probes check their own kernels' results, and throw if one is wrong. These tests run them all.
#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <sstream>

#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/instruction_sets.hpp"
#include "troika/profile.hpp"

namespace troika::test {
namespace {

constexpr double hurried = 0.01;
constexpr std::size_t mebibyte = std::size_t{1} << 20;

/// The figures that docs/probe.md promises, with their units. Those after a | have no meaning on a CPU.
const std::map<std::string, std::string> promised{
    {"op/s",
     "rate.f32 rate.f64 rate.i32 rate.rsqrt atomics.spread atomics.contended concurrency.1 concurrency.4 "
     "| divergence.none divergence.split atomics.shared"},
    {"B/s",
     "bandwidth.copy bandwidth.queue bandwidth.read bandwidth.write onchip.cache stride.1 stride.2 stride.4 "
     "stride.8 stride.16 stride.32 blocks.16 blocks.32 blocks.64 blocks.128 blocks.256 blocks.512 "
     "blocks.1024 "
     "transfer.upload.pageable transfer.download.pageable | onchip.shared onchip.constant.same "
     "onchip.constant.different onchip.texture banks.32x32 banks.32x33 transfer.upload.pinned "
     "transfer.download.pinned transfer.duplex"},
    {"s",
     "latency.at.4096 latency.at.4194304 latency.l1 latency.l2 latency.l3 latency.l4 latency.memory "
     "launch.latency launch.interval transfer.latency"},
    {"B", "bandwidth.bytes latency.l1.bytes latency.l2.bytes latency.l3.bytes latency.l4.bytes"},
};

class Probe : public DeviceTest {
 protected:
  /// In so little memory that nothing takes long.
  [[nodiscard]] DeviceProfile probe_in_little(const ProbeOptions& options) const {
    const MemoryLimits before = device().memory_limits();
    const std::shared_ptr<void> restore{nullptr, [&](void* /*none*/) { device().set_memory_limits(before); }};
    device().set_memory_limits({.total_bytes = device().memory_stats().used_bytes + 16 * mebibyte});
    return probe(device(), options);
  }

  /// Whether a device of this kind may still lack the figure.
  [[nodiscard]] bool may_lack(const std::string& name) const {
    return (name.starts_with("latency.") && !name.starts_with("latency.at.")) || name == "blocks.512" ||
           name == "blocks.1024" || (name == "rate.f64" && !device().info().has_f64) ||
           (name == "onchip.texture" && device().backend() == Backend::opencl);
  }

  void expect_all_promised(const DeviceProfile& profile) const {
    for (const auto& [unit, names] : promised) {
      std::istringstream words{names};
      bool has_meaning = true;
      for (std::string name; words >> name;) {
        if (name == "|") {
          has_meaning = device().info().kind == DeviceKind::gpu;
          continue;
        }
        SCOPED_TRACE(name);
        const auto measured = std::ranges::count(profile.measurements, name, &Measurement::name);
        EXPECT_EQ(measured + std::ranges::count(profile.omissions, name, &Omission::name), 1);
        EXPECT_TRUE(measured == (has_meaning ? 1 : 0) || (has_meaning && may_lack(name)));
        if (measured == 0) continue;
        const Measurement& found = *std::ranges::find(profile.measurements, name, &Measurement::name);
        EXPECT_EQ(found.unit, unit);
        EXPECT_TRUE(std::isfinite(found.value) && found.value > 0) << found.value;
      }
    }
    for (const Omission& omission : profile.omissions) EXPECT_NE(omission.reason, "") << omission.name;
  }

  /// All but the built-in operations, which have their own tests.
  static std::vector<std::string> hardware_groups() {
    std::vector<std::string> groups = probe_groups();
    std::erase(groups, "operations");
    return groups;
  }
};
TROIKA_ON_EVERY_DEVICE(Probe);

TEST_P(Probe, MeasuresOrOmitsEveryFigure) {
  std::vector<std::string> started;
  const DeviceProfile profile =
      probe_in_little({.groups = hardware_groups(),
                       .progress = [&](std::string_view group) { started.emplace_back(group); },
                       .seconds = hurried});
  expect_all_promised(profile);
  EXPECT_EQ(started, hardware_groups());
  EXPECT_EQ(profile.device.name, device().info().name);
  EXPECT_THAT(profile.date,
              testing::MatchesRegex("20[0-9]{2}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}Z"));
  EXPECT_EQ(profile.find("bandwidth.bytes"), 2 * mebibyte);
  EXPECT_GE(profile.find("bandwidth.copy"), profile.find("bandwidth.queue"));
  EXPECT_EQ(profile.find("latency.memory").has_value(), device().info().cache_bytes <= mebibyte);
}

TEST_P(Probe, LargeBuffersGetPastTheCaches) {
  if (!is_real_gpu() && device().backend() != Backend::cpu)
    GTEST_SKIP() << "the CPU backend covers this processor";
  const DeviceProfile profile =
      probe(device(), {.groups = is_real_gpu() ? hardware_groups() : std::vector<std::string>{"bandwidth"},
                       .seconds = hurried});
  EXPECT_GT(profile.find("bandwidth.bytes"), device().info().cache_bytes);
  if (is_real_gpu()) expect_all_promised(profile);
}

class ProbeOnCpu : public Probe {};
TROIKA_ON_BACKEND(ProbeOnCpu, Backend::cpu);

TEST_P(ProbeOnCpu, IsRightWithEachInstructionSet) {
  for_each_instruction_set(queue(), [&] {
    EXPECT_EQ(
        probe_in_little({.groups = {"rate", "bandwidth", "onchip"}, .seconds = hurried}).measurements.size(),
        10U);
  });
}

TEST_P(ProbeOnCpu, MeasuresOnlyTheGroupsNamedAndEachOnce) {
  const DeviceProfile profile =
      probe(device(), {.groups = {"launch", "banks", "launch"}, .seconds = hurried});
  EXPECT_THAT(profile.measurements,
              testing::ElementsAre(testing::Field(&Measurement::name, "launch.latency"),
                                   testing::Field(&Measurement::name, "launch.interval")));
  EXPECT_EQ(profile.omissions.size(), 2U);
}

TEST_P(ProbeOnCpu, RefusesBadOptions) {
  EXPECT_TRUE(refuses("'rates' is not a group; choose from rate, bandwidth",
                      [&] { return probe(device(), {.groups = {"rate", "rates"}}); }));
  for (const double seconds : {0.0, -1.0, double{NAN}, double{INFINITY}})
    EXPECT_TRUE(refuses("seconds is", [&] { return probe(device(), {.seconds = seconds}); }));
}

}  // namespace
}  // namespace troika::test
