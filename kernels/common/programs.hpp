// Built-in kernels, compiled or loaded on first use and then kept on their device.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/common/device_code.hpp"
#include "troika/program.hpp"

namespace troika::kernels {

/// A macro for a run-time compiler. Values are integers, so no locale can change the program's text.
struct Define {
  std::string_view name;
  std::int64_t value = 0;
  std::string_view text{};  ///< Stands for `value` unless it is empty.
};

[[nodiscard]] Kernel cuda_kernel(const Device& device, const DeviceCode& code, std::string_view name);

/// From CUDA source. Throws `unavailable` without NVRTC, which no operation may depend on.
[[nodiscard]] Kernel nvrtc_kernel(const Device& device, const DeviceCode& code, std::string_view name,
                                  const std::vector<Define>& defines);

/// Quotients and square roots are correctly rounded, as on the other backends, if the device can do that.
[[nodiscard]] Kernel opencl_kernel(const Device& device, const DeviceCode& code, std::string_view name,
                                   const std::vector<Define>& defines = {});

/// `name` identifies `function` across the whole library, and shows in traces.
template <typename Function>
[[nodiscard]] Kernel cpu_kernel(const Device& device, std::string_view name, Function function) {
  struct BuiltIn {
    Kernel kernel;
  };
  const auto make = [&] {
    return BuiltIn{Program{device, {.cpu = {{std::string{name}, function}}}}.kernel(name)};
  };
  return device.cached<BuiltIn>(name, make)->kernel;
}

}  // namespace troika::kernels
