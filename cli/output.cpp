#include "cli/output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstring>

#include "cli/input.hpp"
#include "cli/words.hpp"
#include "io/files.hpp"

namespace troika::cli {
namespace {

constexpr std::int64_t max_printed_values = 4096;

/// The fewest digits that read back as the same T, with an exponent where Python would use one.
template <std::floating_point T>
std::string text_of(T value) {
  if (std::isnan(value)) return "nan";
  const bool plain =
      value == 0 || (std::abs(value) >= static_cast<T>(1e-4) && std::abs(value) < static_cast<T>(1e16));
  std::array<char, 32> text{};
  const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value, format).ptr};
}

template <std::integral T>
std::string text_of(T value) {
  return std::to_string(value);
}

template <typename T>
std::string text_of(std::complex<T> value) {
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

/// A type that holds every value of `type`, and that print_table is made for.
Type printed_type(Type type) {
  if (is_integer(type)) return type == Type::u64 ? Type::u64 : Type::i64;
  return type == Type::f16 || type == Type::bf16 ? Type::f32 : type;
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
  const Type stored_type = result.type() == Type::bf16 ? Type::f32 : result.type();  // No file holds bf16.
  io::HostArray host{arguments.output.empty() ? printed_type(result.type()) : stored_type, result.shape()};
  queue.download(converted(queue, result, host.type()), host.bytes());
  if (!arguments.output.empty()) return io::write_file(arguments.output, host);
  switch (host.type()) {
    case Type::u64: return print_table(host.values<std::uint64_t>(), host.shape());
    case Type::i64: return print_table(host.values<std::int64_t>(), host.shape());
    case Type::f64: return print_table(host.values<double>(), host.shape());
    case Type::c32: return print_table(host.values<std::complex<float>>(), host.shape());
    case Type::c64: return print_table(host.values<std::complex<double>>(), host.shape());
    default: return print_table(host.values<float>(), host.shape());
  }
}

std::string size_text(std::size_t bytes) {
  if (bytes == 0) return "-";
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB"};
  auto amount = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; amount >= 1024 && unit + 1 < units.size(); ++unit) amount /= 1024;
  return fmt::format("{:.4g} {}", amount, units[unit]);
}

void note(std::string message) {
  // A file's name or contents, or a compiler's log, may hold line breaks and terminal escapes.
  std::ranges::replace_if(message, [](unsigned char byte) { return byte < ' '; }, ' ');
  std::fprintf(stderr, "troika: %s\n", message.c_str());
}

void print(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

void finish_printing() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw Error{ErrorCode::driver_failed,
                fmt::format("cannot write to standard output: {}", std::strerror(errno))};
  }
}

}  // namespace troika::cli
