// From an Array to a file or to standard output.
#pragma once

#include <string>
#include <string_view>

#include "cli/commands.hpp"
#include "io/host_array.hpp"
#include "troika/queue.hpp"

namespace troika::cli {

[[nodiscard]] bool writes_image(const ComputeArguments& arguments);

/// Refuses, before any work is done, a result that could be neither written nor printed.
void check_result(const ComputeArguments& arguments, Type type, const Shape& shape);

[[nodiscard]] io::HostArray download(const Queue& queue, const Array& array);

/// Writes `result` to the output file, bf16 as f32. Without one it is printed.
void deliver(const ComputeArguments& arguments, const Queue& queue, const Array& result);

/// Such as "32 KiB", or "-" for 0.
[[nodiscard]] std::string size_text(std::size_t bytes);

/// Writes one line to standard error.
void note(std::string message);

/// Replaces the last line of standard error, on a terminal alone.
void show_on_terminal(std::string_view text);

/// Writes to standard output. A failure shows in finish_printing.
void print(std::string_view text);

/// Flushes standard output, and throws if anything sent to it was lost.
void finish_printing();

/// 2 for bad usage or input, and 1 for anything else.
[[nodiscard]] int exit_status_of(const std::exception& failure);

}  // namespace troika::cli
