#include "io/number_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

namespace troika::io {
namespace {

std::optional<double> parse_decimal(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return {};
  return value;
}

std::optional<double> parse_real(std::string_view text) {
  if (const std::optional<double> plain = parse_decimal(text)) return plain;
  std::string spelled{text};
  std::ranges::replace(spelled, ',', '.');
  std::ranges::replace(spelled, 'D', 'e');  // Fortran's exponent.
  const std::size_t slash = spelled.find('/');
  if (slash == std::string::npos) return parse_decimal(spelled);
  const std::optional<double> above = parse_decimal(spelled.substr(0, slash));
  const std::optional<double> below = parse_decimal(spelled.substr(slash + 1));
  if (!above || !below || !std::isfinite(*above / *below)) return {};
  return *above / *below;
}

/// With an exponent where Python would use one.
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

std::string text_at(const HostArray& array, std::int64_t i) {
  switch (array.type()) {
    case Type::u8: return text_of(array.values<std::uint8_t>()[i]);
    case Type::i8: return text_of(array.values<std::int8_t>()[i]);
    case Type::u16: return text_of(array.values<std::uint16_t>()[i]);
    case Type::i16: return text_of(array.values<std::int16_t>()[i]);
    case Type::u32: return text_of(array.values<std::uint32_t>()[i]);
    case Type::i32: return text_of(array.values<std::int32_t>()[i]);
    case Type::u64: return text_of(array.values<std::uint64_t>()[i]);
    case Type::i64: return text_of(array.values<std::int64_t>()[i]);
    case Type::f32: return text_of(array.values<float>()[i]);
    case Type::f64: return text_of(array.values<double>()[i]);
    case Type::c32: return text_of(array.values<std::complex<float>>()[i]);
    case Type::c64: return text_of(array.values<std::complex<double>>()[i]);
    case Type::f16:
    case Type::bf16: break;
  }
  throw Error{ErrorCode::unsupported, "f16 and bf16 have no text; convert them to f32"};
}

}  // namespace

bool is_complex_cell(std::string_view cell) {
  if (cell.ends_with(')')) cell.remove_suffix(1);
  return cell.ends_with('j') || cell.ends_with('i');
}

std::optional<std::complex<double>> parse_cell(std::string_view cell) {
  if (!is_complex_cell(cell)) return parse_real(cell);
  if (cell.starts_with('(') && cell.ends_with(')')) cell = cell.substr(1, cell.size() - 2);
  cell.remove_suffix(1);
  // The imaginary part begins at the last sign that is not an exponent's.
  std::size_t sign = cell.find_last_of("+-");
  if (sign != std::string_view::npos && sign > 0 && (cell[sign - 1] == 'e' || cell[sign - 1] == 'E')) {
    sign = cell.find_last_of("+-", sign - 1);
  }
  if (sign == std::string_view::npos) sign = 0;
  const std::optional<double> real = sign == 0 ? 0.0 : parse_real(cell.substr(0, sign));
  const std::optional<double> imaginary = parse_real(cell.substr(sign));
  if (!real || !imaginary) return {};
  return std::complex{*real, *imaginary};
}

bool is_spreadsheet_error(std::string_view text) {
  constexpr std::array errors{"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
  return text.starts_with('#') &&
         std::ranges::any_of(errors, [&](const char* error) { return text.starts_with(error); });
}

void format_table(const HostArray& array, char separator,
                  const std::function<void(std::string_view)>& write) {
  const Shape& shape = array.shape();
  const std::int64_t size = shape.size();
  const std::int64_t row = shape.rank() < 2 ? 1 : shape[-1];
  const std::int64_t matrix = shape.rank() < 3 ? size : shape[-2] * row;
  for (std::int64_t i = 0; i < size; ++i) {
    if (i > 0 && i % matrix == 0) write("\n");
    write(text_at(array, i) + ((i + 1) % row == 0 ? '\n' : separator));
  }
}

}  // namespace troika::io
