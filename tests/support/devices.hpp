// Running a test once on every device.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "troika/queue.hpp"

namespace troika::test {

/// The ids of all devices, and the name of each backend that has none, so that its tests say they are
/// skipped.
std::vector<std::string> device_specs();
std::vector<std::string> device_specs(Backend backend);

/// A test with a device and a queue. Without the device it is skipped with the reason, or fails if
/// TROIKA_REQUIRE, a list like "cuda,opencl", names the backend.
class DeviceTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;
  void TearDown() override;

  const Device& device() const { return queue_->device(); }
  const Queue& queue() const { return *queue_; }

  /// Whether this is another device made to run the GPU's kernels. It takes seconds to compile each, so tests
  /// there use few types and layouts.
  [[nodiscard]] bool is_imitated_gpu() const;
  [[nodiscard]] bool is_real_gpu() const;

  /// The bytes of the device's memory that `call` needs.
  [[nodiscard]] std::size_t workspace_of(const std::function<void()>& call) const;

 private:
  std::optional<Queue> queue_;
};

std::string name_by_device(const testing::TestParamInfo<std::string>& info);

}  // namespace troika::test

/// Runs every TEST_P of a DeviceTest on each device, as Suite.Test/cuda_0; or on one backend's devices.
#define TROIKA_ON_EVERY_DEVICE(Suite)                                                \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(troika::test::device_specs()), \
                           troika::test::name_by_device)
#define TROIKA_ON_BACKEND(Suite, backend)                                                   \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(troika::test::device_specs(backend)), \
                           troika::test::name_by_device)
