// Elements of any type as long doubles, which hold every double and every 64-bit integer. A complex element
// is two of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "reference/sum.hpp"
#include "troika/type.hpp"

namespace troika::reference {

using Numbers = std::vector<long double>;

/// The least and the greatest finite value of a type, or of its parts.
[[nodiscard]] long double lowest_of(Type type);
[[nodiscard]] long double highest_of(Type type);

/// The nearest value of any type, with ties to even. An integer saturates, and takes NaN as 0.
[[nodiscard]] long double nearest(Type type, long double value);

/// The nearest values, as they lie in memory.
[[nodiscard]] std::vector<std::byte> to_bytes(Type type, std::span<const long double> values);
[[nodiscard]] Numbers to_numbers(Type type, std::span<const std::byte> bytes);

/// `count` seeded elements of `type`, spread evenly over [low, high] and then rounded.
[[nodiscard]] Numbers random_numbers(Type type, std::int64_t count, std::uint64_t seed, double low,
                                     double high);

/// A sum may be off by `of_magnitude` in `sum_type`, and is then rounded to `result_type`.
struct Allowance {
  Type sum_type = Type::f32;
  Type result_type = Type::f32;
  double of_magnitude = 0;
};

/// The indices of the results that are not allowed.
[[nodiscard]] std::vector<std::int64_t> wrong_results(std::span<const long double> results,
                                                      std::span<const Sum> sums, const Allowance& allowance);

}  // namespace troika::reference
