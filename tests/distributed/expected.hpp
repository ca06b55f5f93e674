// Seeded operands, and results held against the references, for groups and ranks alike.
#pragma once

#include <cmath>

#include "reference/convolve.hpp"
#include "reference/matmul.hpp"
#include "tests/support/placed.hpp"

namespace troika::test {

inline double roundoff_of(Type type) { return real_type(type) == Type::f64 ? 0x1p-53 : 0x1p-24; }

inline Numbers values_for(Type type, const Shape& shape, std::uint64_t seed) {
  return is_integer(type) ? reference::random_numbers(type, shape.size(), seed, 0, 255)
                          : reference::random_numbers(type, shape.size(), seed, -1, 1);
}

inline Filter random_filter(const Shape& shape) {
  const Numbers weights = values_for(Type::f32, shape, 9);
  return {{weights.begin(), weights.end()}, shape};
}

inline reference::Allowance filter_allowance(const Filter& filter, Type output) {
  return {output == Type::f64 ? output : Type::f32, output,
          static_cast<double>(filter.shape().size() + 12) * roundoff_of(output)};
}

inline reference::Matrices matrices_of(const Shape& shape, const Numbers& values) {
  return {shape, {values.begin(), values.end()}};
}

inline reference::Tolerance product_tolerance(Type type, std::int64_t depth) {
  return {type, static_cast<double>(depth + 4) * roundoff_of(type)};
}

}  // namespace troika::test
