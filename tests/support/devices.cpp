#include "tests/support/devices.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>

namespace troika::test {
namespace {

const DeviceList& device_list() {
  static const DeviceList list = list_devices();
  return list;
}

std::vector<std::string> required_backends() {
  const char* value = std::getenv("TROIKA_REQUIRE");
  std::istringstream list{value == nullptr ? "" : value};
  std::vector<std::string> names;
  for (std::string name; std::getline(list >> std::ws, name, ',');) names.push_back(name);
  return names;
}

TEST(Devices, ThoseRequiredArePresent) {
  for (const std::string& name : required_backends()) EXPECT_NO_THROW((void)open_device(name)) << name;
  EXPECT_FALSE(device_list().devices.empty());
}

/// Keeps devices open between tests, and with them their compiled programs.
class OpenDevices : public testing::EmptyTestEventListener {
 public:
  static OpenDevices& instance() {
    static OpenDevices* const listener = [] {
      auto* owned_by_gtest = new OpenDevices;
      testing::UnitTest::GetInstance()->listeners().Append(owned_by_gtest);
      return owned_by_gtest;
    }();
    return *listener;
  }

  Device open(const std::string& id) {
    Device device = open_device(id);
    if (std::ranges::find(devices_, device) == devices_.end()) devices_.push_back(device);
    return device;
  }

  void OnTestProgramEnd(const testing::UnitTest& /*tests*/) override { devices_.clear(); }

 private:
  std::vector<Device> devices_;
};

}  // namespace

std::vector<std::string> device_specs(Backend backend) {
  std::vector<std::string> specs;
  for (const DeviceInfo& info : device_list().devices) {
    if (info.backend == backend) specs.push_back(info.id);
  }
  if (specs.empty()) specs.emplace_back(name_of(backend));
  return specs;
}

std::vector<std::string> device_specs() {
  std::vector<std::string> specs;
  for (const Backend backend : {Backend::cpu, Backend::cuda, Backend::opencl}) {
    std::ranges::copy(device_specs(backend), std::back_inserter(specs));
  }
  return specs;
}

void DeviceTest::SetUp() {
  for (const UnavailableBackend& missing : device_list().unavailable) {
    if (name_of(missing.backend) != GetParam()) continue;
    if (std::ranges::count(required_backends(), GetParam()) > 0) {
      FAIL() << "TROIKA_REQUIRE names " << GetParam() << ", but " << missing.reason;
    }
    GTEST_SKIP() << "no " << GetParam() << " device: " << missing.reason;
  }
  queue_.emplace(OpenDevices::instance().open(GetParam()));
}

void DeviceTest::TearDown() {
  if (queue_) queue_->finish();
}

bool DeviceTest::is_imitated_gpu() const {
  return device().backend() == Backend::opencl && device().info().kind == DeviceKind::gpu &&
         std::getenv("TROIKA_OPENCL_KIND") != nullptr;
}

bool DeviceTest::is_real_gpu() const { return device().info().kind == DeviceKind::gpu && !is_imitated_gpu(); }

std::size_t DeviceTest::workspace_of(const std::function<void()>& call) const {
  const auto held = [&] {
    const MemoryStats stats = device().memory_stats();
    return stats.used_bytes + stats.idle_bytes;
  };
  queue().finish();
  device().trim();
  const std::size_t before = held();
  call();
  queue().finish();
  // Workspace stays in the pool when it is dropped, so all that the call took shows afterwards.
  return std::max(held(), before) - before;
}

std::string name_by_device(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::ranges::replace(name, ':', '_');
  return name;
}

}  // namespace troika::test
