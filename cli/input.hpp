// From a file to an Array in the kernels' precision, which is never lowered unasked.
#pragma once

#include <string>

#include "cli/commands.hpp"
#include "io/files.hpp"
#include "troika/queue.hpp"

namespace troika::cli {

/// Refuses values that `type`, which is f32 or f64, cannot hold exactly, as numbers or as their parts.
void check_exact(const std::string& path, const io::HostArray& array, Type type);

/// The narrowest floating type that NumPy deems to hold a type, or its parts.
[[nodiscard]] Type floating_type(Type type);

/// An array, and its file's name for messages.
struct NamedArray {
  std::string path;
  io::HostArray array;
};

[[nodiscard]] NamedArray read_array(const std::string& path);

/// The floating type that two inputs are converted to: numpy.result_type, but f64 for two arrays of integers,
/// unless --type is given. Complex input stays complex.
[[nodiscard]] Type common_floating_type(const ComputeArguments& arguments, const NamedArray& a,
                                        const NamedArray& b);

/// Refuses f64 and c64 on a device that lacks them.
void check_arithmetic(const Device& device, Type type);

/// `array` as `type`: itself, or a copy converted on its device.
[[nodiscard]] Array converted(const Queue& queue, const Array& array, Type type);

/// `host` on the queue's device, as `type`.
[[nodiscard]] Array upload(const Queue& queue, const io::HostArray& host, Type type);

}  // namespace troika::cli
