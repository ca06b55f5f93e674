#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tests/runtime/support/samples.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"

namespace troika::test {

/// A DeviceTest that cannot hang: SIGALRM ends the process if the test takes too long.
/// In a Child it opens no device, so that the test alone decides what is open.
class RuntimeTest : public DeviceTest {
 protected:
  void SetUp() override;
  void TearDown() override;

  /// An empty folder that lasts as long as the test.
  const std::filesystem::path& folder();

 private:
  std::filesystem::path folder_;
};

/// The same, but skipped on a device that has no compiler: the CPU backend, and CUDA without NVRTC.
class CompilerTest : public RuntimeTest {
 protected:
  void SetUp() override;
};

/// Sets an environment variable, or removes it, for a scope.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::optional<std::string>& value);
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable();

 private:
  const char* name_;
  std::optional<std::string> before_;
};

using Bytes = std::vector<std::uint8_t>;
using Ints = std::vector<int>;

/// 0, 1, 2, ...
Ints iota(std::int64_t count);
/// Bytes without a period, so that a misplaced chunk shows.
Bytes noise(std::size_t count, std::uint64_t seed = 1);
Bytes bytes_in(const Queue& queue, const Buffer& buffer);

}  // namespace troika::test
