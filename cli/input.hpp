// From a file to an Array in the kernels' precision, which is never lowered unasked.
#pragma once

#include <string>

#include "cli/commands.hpp"
#include "io/files.hpp"
#include "troika/queue.hpp"

namespace troika::cli {

/// Refuses an input that the output would replace.
void check_not_output(const ComputeArguments& arguments, const std::string& path);

/// Reads one of a subcommand's inputs after that check, and passes on its notes. A table or a Matrix Market
/// file of one column is a vector.
[[nodiscard]] io::Contents read_input(const ComputeArguments& arguments, const std::string& path);

/// The narrowest floating type that NumPy deems to hold a type, or its parts.
[[nodiscard]] Type floating_type(Type type);

/// An array, and its file's name for messages.
struct NamedArray {
  std::string path;
  io::HostArray array;
};

[[nodiscard]] NamedArray read_array(const ComputeArguments& arguments, const std::string& path);

/// f32 or f64: what --type names, or else the narrower that holds the array's values, or their parts,
/// exactly.
[[nodiscard]] Type arithmetic_type(const ComputeArguments& arguments, const std::string& path,
                                   const io::HostArray& array);

/// The floating type that two inputs are converted to: numpy.result_type, but f64 for two arrays of integers,
/// unless --type is given. Complex input stays complex.
[[nodiscard]] Type common_floating_type(const ComputeArguments& arguments, const NamedArray& a,
                                        const NamedArray& b);

/// What --type names, or else the array's own type. Refuses complex numbers.
[[nodiscard]] Type real_input_type(const ComputeArguments& arguments, const NamedArray& x);

/// The type that a real one is sorted as, which has at least 32 bits.
[[nodiscard]] Type key_type(Type type);

/// `axis` counted from the first. Refuses one that the file's array lacks.
int checked_axis(const std::string& path, const Shape& shape, int axis);

/// Refuses f64 and c64 on a device that lacks them.
void check_arithmetic(const Device& device, Type type);

/// `array` as `type`: itself, or a copy converted on its device.
[[nodiscard]] Array converted(const Queue& queue, const Array& array, Type type);

/// `host` on the queue's device, as `type`. The CPU takes it where it lies, so it must outlive the queue, and
/// writing to the result may change it.
[[nodiscard]] Array upload(const Queue& queue, io::HostArray& host, Type type);

}  // namespace troika::cli
