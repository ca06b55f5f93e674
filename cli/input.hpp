// From a file to an Array in the kernels' precision, which is never lowered unasked.
#pragma once

#include <string>

#include "cli/commands.hpp"
#include "io/files.hpp"
#include "troika/queue.hpp"

namespace troika::cli {

/// Refuses values that `type`, which is f32 or f64, cannot hold exactly, as numbers or as their parts.
void check_exact(const std::string& path, const io::HostArray& array, Type type);

/// Reads a file to compute on in `type`, f32 or c32. Unless --type allows rounding, it must fit exactly.
[[nodiscard]] io::Contents read_input(const std::string& path, Type type, const ComputeArguments& arguments);

/// `array` as `type`: itself, or a copy converted on its device.
[[nodiscard]] Array converted(const Queue& queue, const Array& array, Type type);

/// `host` on the queue's device, as `type`.
[[nodiscard]] Array upload(const Queue& queue, const io::HostArray& host, Type type);

}  // namespace troika::cli
