#include "cli/output.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstring>

#include "cli/words.hpp"
#include "io/files.hpp"

namespace troika::cli {
namespace {

constexpr std::int64_t max_printed_values = 4096;

/// The fewest digits that read back as the same f32, with an exponent where Python would use one.
std::string text_of(float value) {
  if (std::isnan(value)) return "nan";
  const bool plain = value == 0 || (std::abs(value) >= 1e-4F && std::abs(value) < 1e16F);
  std::array<char, 32> text{};
  const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value, format).ptr};
}

std::string text_of(std::complex<float> value) {
  const std::string imaginary = text_of(value.imag());
  return text_of(value.real()) + (imaginary.starts_with('-') ? "" : "+") + imaginary + "j";
}

/// A vector as a column, a matrix a row to a line, and a blank line between the matrices of a stack.
template <typename T>
void print_table(std::span<const T> values, const Shape& shape) {
  const std::int64_t row = shape.rank() < 2 ? 1 : shape[-1];
  const std::int64_t matrix = shape.rank() < 3 ? shape.size() : shape[-2] * row;
  for (std::int64_t i = 0; i < shape.size(); ++i) {
    if (i > 0 && i % matrix == 0) print("\n");
    print(text_of(values[i]) + ((i + 1) % row == 0 ? '\n' : ' '));
  }
}

}  // namespace

void check_result(const ComputeArguments& arguments, Type type, const Shape& shape) {
  if (!arguments.output.empty()) {
    io::check_output(arguments.output, type, shape);
  } else if (shape.size() > max_printed_values) {
    refuse(fmt::format("the result has shape {}, and at most {} values are printed; name a file with -o",
                       to_string(shape), max_printed_values));
  }
}

void deliver(const ComputeArguments& arguments, const Queue& queue, const Array& result) {
  io::HostArray host{result.type(), result.shape()};
  queue.download(result, host.bytes());
  if (!arguments.output.empty()) {
    io::write_file(arguments.output, host);
  } else if (is_complex(host.type())) {
    print_table(host.values<std::complex<float>>(), host.shape());
  } else {
    print_table(host.values<float>(), host.shape());
  }
}

void print(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

void finish_printing() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw Error{ErrorCode::driver_failed,
                fmt::format("cannot write to standard output: {}", std::strerror(errno))};
  }
}

}  // namespace troika::cli
