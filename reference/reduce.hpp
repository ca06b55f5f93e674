#pragma once

#include <span>
#include <vector>

#include "reference/numbers.hpp"
#include "reference/sum.hpp"
#include "troika/reduce.hpp"

namespace troika::reference {

/// NumPy's reduction of a dense row-major array, as a Sum for each value of the result. An extreme, an index
/// and a sum of integers, which wraps at 64 bits, have magnitude 0, so that any error in them is infinite.
/// A variance and a norm are their own magnitude.
[[nodiscard]] std::vector<Sum> reduce(Type type, const Shape& shape, std::span<const long double> values,
                                      const ReduceOptions& options);

/// The same of all of some f32 values.
[[nodiscard]] Sum reduce(std::span<const float> values, ReduceOp op);

/// The sums of the products of two arrays' elements, likewise.
[[nodiscard]] std::vector<Sum> dot(Type type, const Shape& shape, std::span<const long double> a,
                                   std::span<const long double> b, const DotOptions& options);

/// The reproducible results, in the arithmetic of `type`, which is f32, f64, c32 or c64. Every sum of n terms
/// is
///
///     pairwise(the first h terms) + pairwise(the others)
///
/// where h is the largest power of two below n. No line may be empty.
[[nodiscard]] Numbers reduce_in_order(Type type, const Shape& shape, std::span<const long double> values,
                                      const ReduceOptions& options);
[[nodiscard]] Numbers dot_in_order(Type type, const Shape& shape, std::span<const long double> a,
                                   std::span<const long double> b, const DotOptions& options);

}  // namespace troika::reference
