// Groups around each device.
#pragma once

#include "tests/distributed/expected.hpp"
#include "tests/support/devices.hpp"
#include "troika/group.hpp"

namespace troika::test {

class GroupTest : public DeviceTest {
 protected:
  /// The device with the CPU and all GPUs.
  [[nodiscard]] DeviceGroup mixed(std::size_t chunk_bytes) const {
    std::vector<Device> devices{device()};
    for (const DeviceInfo& other : list_devices().devices) {
      const bool joins = other.kind == DeviceKind::gpu || other.backend == Backend::cpu;
      if (joins && other.id != device().info().id) devices.push_back(open_device(other.id));
    }
    return DeviceGroup{devices, {.chunk_bytes = chunk_bytes}};
  }

  [[nodiscard]] DeviceGroup alone(std::size_t chunk_bytes) const {
    return DeviceGroup{{device()}, {.chunk_bytes = chunk_bytes}};
  }

  /// Each in turn, with chunks so small that every job has many.
  [[nodiscard]] std::vector<DeviceGroup> groups() const {
    return {alone(4096), mixed(4096), alone(100'000), mixed(100'000)};
  }

  const Queue host{open_device("cpu")};
};

}  // namespace troika::test
