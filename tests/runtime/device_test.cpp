#include <algorithm>
#include <set>

#include "tests/runtime/support/fixture.hpp"
#include "troika/interop/cuda.hpp"
#include "troika/interop/host.hpp"
#include "troika/interop/opencl.hpp"

namespace troika::test {
namespace {

TEST(DeviceListing, HasTheCpuFirstAndEachIdOnce) {
  const DeviceList list = list_devices();
  ASSERT_FALSE(list.devices.empty());
  EXPECT_EQ(list.devices[0].id, "cpu:0");
  std::set<std::string> ids;
  for (const DeviceInfo& info : list.devices) {
    EXPECT_TRUE(info.id.starts_with(std::string{name_of(info.backend)} + ":")) << info.id;
    EXPECT_TRUE(ids.insert(info.id).second) << info.id;
  }
}

TEST(DeviceListing, GivesEachBackendDevicesOrAReason) {
  const DeviceList list = list_devices();
  for (const Backend backend : {Backend::cpu, Backend::cuda, Backend::opencl}) {
    const bool has_devices = std::ranges::count(list.devices, backend, &DeviceInfo::backend) > 0;
    EXPECT_EQ(std::ranges::count(list.unavailable, backend, &UnavailableBackend::backend),
              has_devices ? 0 : 1);
  }
  for (const UnavailableBackend& missing : list.unavailable) {
    EXPECT_FALSE(missing.reason.empty());
    EXPECT_TRUE(throws(ErrorCode::unavailable, missing.reason,
                       [&] { return open_device(name_of(missing.backend)); }));
  }
}

TEST(DeviceSpec, AutoIsTheFirstGpuOrElseTheCpu) {
  const DeviceList list = list_devices();
  const auto gpu = std::ranges::find(list.devices, DeviceKind::gpu, &DeviceInfo::kind);
  EXPECT_EQ(open_device().info().id, gpu != list.devices.end() ? gpu->id : "cpu:0");
}

TEST(DeviceSpec, MayLeaveOutTheNumber) { EXPECT_EQ(open_device("cpu"), open_device("cpu:0")); }

TEST(DeviceSpec, IsRefusedIfMalformed) {
  for (const char* spec :
       {"", "gpu", "CPU", "cpu:", "cpu:-1", "cpu:x", "cpu:0 ", "auto:0", "cpu:99999999999"}) {
    EXPECT_TRUE(refuses("names no device", [&] { return open_device(spec); })) << spec;
  }
  EXPECT_TRUE(throws(ErrorCode::unavailable, "no device cpu:1", [] { return open_device("cpu:1"); }));
}

class OpenDevice : public RuntimeTest {};
TROIKA_ON_EVERY_DEVICE(OpenDevice);

TEST_P(OpenDevice, DescribesItself) {
  const DeviceInfo& info = device().info();
  EXPECT_EQ(info.id, GetParam());
  EXPECT_FALSE(info.name.empty());
  EXPECT_FALSE(info.driver.empty());
  EXPECT_GE(info.units, 1);
  EXPECT_GE(info.warp_width, 1);
  EXPECT_GE(info.memory_bytes, info.max_allocation_bytes);
  EXPECT_GE(info.max_allocation_bytes, 128U << 20);
  EXPECT_GE(info.max_shared_bytes, 32U << 10);
  EXPECT_GE(info.max_block_threads, 64);
  EXPECT_GE(info.max_grid.y, 65535);
  EXPECT_GE(info.max_cluster_blocks, 1);
}

TEST_P(OpenDevice, IsTheSameWhenOpenedAgain) {
  EXPECT_EQ(open_device(GetParam()), device());
  EXPECT_EQ(Buffer(device(), 1).device(), device());
  EXPECT_EQ(PinnedBuffer(device(), 1).device(), device());
  EXPECT_EQ(sample(device(), "add").device(), device());
}

TEST_P(OpenDevice, HandsOutOnlyItsOwnBackendsHandles) {
  const Buffer buffer{device(), 4};
  const auto expect_only_on = [&](Backend backend, const auto& call) {
    if (device().backend() == backend) {
      EXPECT_NE(call(), nullptr);
    } else {
      EXPECT_THROW((void)call(), Error);
    }
  };
  expect_only_on(Backend::cpu, [&] { return host_pointer(buffer); });
  expect_only_on(Backend::cuda, [&] { return cuda_pointer(buffer); });
  expect_only_on(Backend::cuda, [&] { return cuda_stream(queue()); });
  expect_only_on(Backend::opencl, [&] { return opencl_memory(buffer); });
  expect_only_on(Backend::opencl, [&] { return opencl_queue(queue()); });
}

TEST_P(OpenDevice, KeepsAnObjectByTypeAndKey) {
  int made = 0;
  const auto count = [&] { return ++made; };
  const std::string key = "test " + std::to_string(device().memory_stats().allocations);
  const Buffer changes_the_next_key{device(), 1};
  EXPECT_EQ(*device().cached<int>(key, count), 1);
  EXPECT_EQ(*open_device(GetParam()).cached<int>(key, count), 1);
  EXPECT_EQ(*device().cached<long>(key, count), 2);
  EXPECT_EQ(*device().cached<int>(key + " too", count), 3);
}

}  // namespace
}  // namespace troika::test
