#include "reference/formats.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace troika::reference {
namespace {

struct Format {
  int fraction_bits;
  int bias;  ///< Normal values have the exponents 1 - bias to bias.
};

constexpr Format format_of(Type type) {
  switch (part_type(type)) {
    case Type::f16: return {10, 15};
    case Type::bf16: return {7, 127};
    case Type::f32: return {23, 127};
    default: return {52, 1023};
  }
}

double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
}

/// That of the magnitude's leading bit, but subnormals share the least normal one.
int exponent_in(Format format, double magnitude) {
  return std::max(static_cast<int>(std::bit_cast<std::uint64_t>(magnitude) >> 52) - 1023, 1 - format.bias);
}

double round_half(Format format, double value) {
  const double magnitude = std::abs(value);
  const double limit = power_of_two(format.bias + 1);
  if (std::isnan(value)) return value;
  if (magnitude >= limit) return std::copysign(INFINITY, value);
  // Doubles from here up are spaced as the format is at `magnitude`, so the addition does the rounding.
  const double shift = power_of_two(exponent_in(format, magnitude) - format.fraction_bits + 52);
  const double rounded = (magnitude + shift) - shift;
  return std::copysign(rounded < limit ? rounded : INFINITY, value);
}

std::uint16_t encode_half(Format format, double value) {
  if (std::isnan(value)) return 0x7FFF;
  const double magnitude = std::min(std::abs(round_half(format, value)), power_of_two(format.bias + 1));
  const int exponent = exponent_in(format, magnitude);
  // A normal value's leading bit adds the missing 1 to the exponent's field.
  const int significand = static_cast<int>(magnitude * power_of_two(format.fraction_bits - exponent));
  const int bits = ((exponent + format.bias - 1) << format.fraction_bits) + significand;
  return static_cast<std::uint16_t>(std::signbit(value) ? bits | 0x8000 : bits);
}

double decode_half(Format format, std::uint16_t bits) {
  const int one = 1 << format.fraction_bits;
  const int field = (bits & 0x7FFF) >> format.fraction_bits;
  const int fraction = bits & (one - 1);
  const double sign = 1 - 2 * (bits >> 15);
  if (field == 2 * format.bias + 1) return fraction == 0 ? sign * INFINITY : NAN;
  return sign * (field == 0 ? fraction : one + fraction) *
         power_of_two(std::max(field, 1) - format.bias - format.fraction_bits);
}

template <typename Stored, typename Convert>
std::vector<std::byte> encode_as(std::span<const double> values, const Convert& convert) {
  std::vector<std::byte> bytes(values.size() * sizeof(Stored));
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto stored = static_cast<Stored>(convert(values[i]));
    std::memcpy(&bytes[i * sizeof stored], &stored, sizeof stored);
  }
  return bytes;
}

template <typename Stored, typename Convert>
std::vector<double> decode_as(std::span<const std::byte> bytes, const Convert& convert) {
  std::vector<double> values(bytes.size() / sizeof(Stored));
  for (std::size_t i = 0; i < values.size(); ++i) {
    Stored stored;
    std::memcpy(&stored, &bytes[i * sizeof stored], sizeof stored);
    values[i] = convert(stored);
  }
  return values;
}

constexpr auto unchanged = [](auto value) { return value; };

}  // namespace

double roundoff_of(Type type) { return power_of_two(-format_of(type).fraction_bits - 1); }

double least_normal_of(Type type) { return power_of_two(1 - format_of(type).bias); }

double round_to(Type type, double value) {
  switch (part_type(type)) {
    case Type::f64: return value;
    case Type::f32: return static_cast<float>(value);
    default: return round_half(format_of(type), value);
  }
}

std::vector<std::byte> encode(Type type, std::span<const double> values) {
  if (part_type(type) == Type::f64) return encode_as<double>(values, unchanged);
  if (part_type(type) == Type::f32) return encode_as<float>(values, unchanged);
  const Format format = format_of(type);
  return encode_as<std::uint16_t>(values, [=](double value) { return encode_half(format, value); });
}

std::vector<double> decode(Type type, std::span<const std::byte> bytes) {
  if (part_type(type) == Type::f64) return decode_as<double>(bytes, unchanged);
  if (part_type(type) == Type::f32) return decode_as<float>(bytes, unchanged);
  const Format format = format_of(type);
  return decode_as<std::uint16_t>(bytes, [=](std::uint16_t bits) { return decode_half(format, bits); });
}

}  // namespace troika::reference
