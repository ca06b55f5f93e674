#include "reference/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "reference/formats.hpp"
#include "reference/random.hpp"

namespace troika::reference {
namespace {

int bits_of(Type type) { return 8 * static_cast<int>(size_of(type)); }

bool is_signed(Type type) {
  return type == Type::i8 || type == Type::i16 || type == Type::i32 || type == Type::i64;
}

/// Rounds to one type. It looks the type's range up once.
class Rounding {
 public:
  explicit Rounding(Type type) : type_{type}, lowest_{lowest_of(type)}, highest_{highest_of(type)} {}

  long double operator()(long double value) const {
    if (!is_integer(type_)) return round_to(type_, static_cast<double>(value));
    return std::isnan(value) ? 0 : std::rint(std::clamp(value, lowest_, highest_));
  }

 private:
  Type type_;
  long double lowest_;
  long double highest_;
};

}  // namespace

long double lowest_of(Type type) {
  if (!is_integer(type)) return -highest_of(type);
  return is_signed(type) ? -highest_of(type) - 1 : 0;
}

long double highest_of(Type type) {
  if (is_integer(type)) return std::ldexp(1.0L, bits_of(type) - (is_signed(type) ? 1 : 0)) - 1;
  return 4 * (1.0L - roundoff_of(type)) / least_normal_of(type);
}

long double nearest(Type type, long double value) { return Rounding{type}(value); }

std::vector<std::byte> to_bytes(Type type, std::span<const long double> values) {
  if (!is_integer(type)) return encode(type, std::vector<double>(values.begin(), values.end()));
  const Rounding round{type};
  const std::size_t size = size_of(type);
  std::vector<std::byte> bytes;
  bytes.reserve(values.size() * size);
  for (const long double value : values) {
    const auto magnitude = static_cast<std::uint64_t>(std::abs(round(value)));
    const std::uint64_t bits = value < 0 ? -magnitude : magnitude;
    for (std::size_t i = 0; i < size; ++i) bytes.push_back(static_cast<std::byte>(bits >> (8 * i)));
  }
  return bytes;
}

Numbers to_numbers(Type type, std::span<const std::byte> bytes) {
  if (!is_integer(type)) {
    const std::vector<double> values = decode(type, bytes);
    return {values.begin(), values.end()};
  }
  const std::size_t size = size_of(type);
  const long double highest = highest_of(type);
  const long double period = std::ldexp(1.0L, bits_of(type));
  Numbers values(bytes.size() / size);
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &bytes[i * size], size);
    values[i] = bits > highest ? bits - period : bits;
  }
  return values;
}

Numbers random_numbers(Type type, std::int64_t count, std::uint64_t seed, double low, double high) {
  const std::vector<double> values =
      random_values(Type::f64, is_complex(type) ? 2 * count : count, seed, low, high);
  Numbers numbers(values.size());
  std::ranges::transform(values, numbers.begin(), Rounding{type});
  return numbers;
}

std::vector<std::int64_t> wrong_results(std::span<const long double> results, std::span<const Sum> sums,
                                        const Allowance& allowance) {
  const Rounding round{allowance.result_type};
  const bool is_converted = part_type(allowance.result_type) != part_type(allowance.sum_type);
  std::vector<std::int64_t> wrong;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Sum& sum = sums[i];
    const long double error = std::isfinite(sum.value) ? allowance.of_magnitude * sum.magnitude : 0;
    const long double low = is_converted ? round(sum.value - error) : sum.value - error;
    const long double high = is_converted ? round(sum.value + error) : sum.value + error;
    const bool is_right = std::isnan(low) ? std::isnan(results[i]) : low <= results[i] && results[i] <= high;
    if (!is_right) wrong.push_back(static_cast<std::int64_t>(i));
  }
  return wrong;
}

}  // namespace troika::reference
