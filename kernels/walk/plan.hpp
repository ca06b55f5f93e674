// The host's side of walk.h.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "kernels/common/device_code.hpp"
#include "kernels/walk/walk.h"
#include "troika/array.hpp"
#include "troika/kernel.hpp"
#include "troika/launch.hpp"

namespace troika::kernels {

/// The views have one shape, which is not empty, and null ones are absent. The first sets the order, so it
/// should be the output. `arithmetic` is i32, i64, f32, f64, c32 or c64.
[[nodiscard]] Walk plan_walk(const std::array<const Array*, walk_views>& views, const DeviceInfo& device,
                             Type arithmetic);

/// A thread for each piece on a GPU, and on a CPU enough tasks to share the segments out.
[[nodiscard]] Launch launch_for(const Walk& walk, const Kernel& kernel);

/// The kernel `name` of an OpenCL program for one arithmetic.
[[nodiscard]] Kernel opencl_walker(const Device& device, const DeviceCode& code, std::string_view name,
                                   Type arithmetic);

}  // namespace troika::kernels
