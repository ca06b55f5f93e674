// NVIDIA's run-time compiler, loaded only when a program needs it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "troika/program.hpp"

namespace troika::backend::cuda {

/// stamp_of its library, from when that was loaded. Throws unavailable if it is not installed.
[[nodiscard]] const std::string& nvrtc_stamp();

/// A cubin for the device; or PTX, if the device is newer than NVRTC or the options ask for that.
[[nodiscard]] std::vector<std::byte> nvrtc_compile(const ProgramSource& source, int compute_capability);

}  // namespace troika::backend::cuda
