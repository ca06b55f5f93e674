// The random sequences of docs/operations/random.md, one element at a time.
#pragma once

#include <array>
#include <cstdint>

#include "troika/random.hpp"

namespace troika::reference {

using PhiloxWords = std::array<std::uint32_t, 4>;

/// Philox4x32-10.
[[nodiscard]] PhiloxWords philox(PhiloxWords counter, std::array<std::uint32_t, 2> key);

/// The arguments of any of the four functions.
struct Draw {
  Distribution distribution = Distribution::bits;
  Type type = Type::u32;
  std::uint64_t seed = 0;
  long double first = 0;   ///< The low end, or the mean.
  long double second = 1;  ///< The high end, or the deviation.
};

/// Element `index` of the sequence, to the bit.
[[nodiscard]] long double drawn(const Draw& draw, std::uint64_t index);

/// What that element of the standard normal sequence would be in exact arithmetic.
[[nodiscard]] long double exact_normal(Type type, std::uint64_t seed, std::uint64_t index);

}  // namespace troika::reference
