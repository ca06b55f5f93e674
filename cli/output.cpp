#include "cli/output.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "bench/compare/words.hpp"
#include "cli/input.hpp"
#include "cli/words.hpp"
#include "io/files.hpp"
#include "io/number_text.hpp"

namespace troika::cli {
namespace {

constexpr std::int64_t max_printed_values = 4096;

}  // namespace

bool writes_image(const ComputeArguments& arguments) {
  return !arguments.output.empty() && io::is_image(io::output_format(arguments.output));
}

void check_result(const ComputeArguments& arguments, Type type, const Shape& shape) {
  if (!arguments.output.empty()) {
    io::check_output(arguments.output, type, shape);
  } else if (shape.size() > max_printed_values) {
    refuse(fmt::format("the result has shape {}, and at most {} values are printed; name a file with -o",
                       to_string(shape), max_printed_values));
  }
}

io::HostArray download(const Queue& queue, const Array& array) {
  io::HostArray host{array.type(), array.shape()};
  queue.download(array, host.bytes());
  return host;
}

void deliver(const ComputeArguments& arguments, const Queue& queue, const Array& result) {
  // No file holds bf16, and only .npy holds f16.
  const bool is_npy = !arguments.output.empty() && io::output_format(arguments.output) == io::Format::npy;
  const bool widens = result.type() == Type::bf16 || (result.type() == Type::f16 && !is_npy);
  const io::HostArray host = download(queue, converted(queue, result, widens ? Type::f32 : result.type()));
  if (arguments.output.empty()) return io::format_table(host, ' ', print);
  io::write_file(arguments.output, host);
}

std::string size_text(std::size_t bytes) {
  if (bytes == 0) return "-";
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB"};
  auto amount = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; amount >= 1024 && unit + 1 < units.size(); ++unit) amount /= 1024;
  return fmt::format("{:.4g} {}", amount, units[unit]);
}

int exit_status_of(const std::exception& failure) {
  const auto* error = dynamic_cast<const Error*>(&failure);
  const bool is_bad_input = error != nullptr && (error->code() == ErrorCode::invalid_argument ||
                                                 error->code() == ErrorCode::unsupported);
  return is_bad_input ? 2 : 1;
}

void note(std::string message) {
  // A file's name or contents, or a compiler's log, may hold line breaks and terminal escapes.
  std::ranges::replace_if(message, [](unsigned char byte) { return byte < ' '; }, ' ');
  std::fprintf(stderr, "troika: %s\n", message.c_str());
}

void show_on_terminal(std::string_view text) {
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return;
  const std::size_t room =
      (size.ws_col > 0 ? size.ws_col : 80) - 1;  // A line that wraps could not be replaced.
  std::fprintf(stderr, "\r\033[K%s", compare::printable(text.substr(0, room)).c_str());
}

void print(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

void finish_printing() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw Error{ErrorCode::driver_failed,
                fmt::format("cannot write to standard output: {}", std::strerror(errno))};
  }
}

}  // namespace troika::cli
