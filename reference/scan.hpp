#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "reference/numbers.hpp"
#include "reference/sum.hpp"
#include "troika/scan.hpp"

namespace troika::reference {

/// NumPy's running sums of a dense row-major array, for an output of type `result`. Sums of integers wrap in
/// that type and have magnitude 0, so that any error in them is infinite.
[[nodiscard]] std::vector<Sum> scan(Type result, const Shape& shape, std::span<const long double> values,
                                    const ScanOptions& options);

/// The same in f32 or f64 arithmetic, in the order that every device keeps. With b the largest power of two
/// that divides n, the sum of the first n values of a line is
///
///     sum(n) = sum(n - b) + pairwise(the last b of them)
///
/// where pairwise adds the pairwise sums of two halves. sum(0) is 0 in an exclusive scan. In an inclusive one
/// it is -0, which changes no value that is added to it.
[[nodiscard]] Numbers scan_in_order(Type type, const Shape& shape, std::span<const long double> values,
                                    const ScanOptions& options);

/// The most that this order errs on a line of `length` values, as a share of a Sum's magnitude. It is 0 for
/// integers.
[[nodiscard]] double scan_error_bound(Type type, std::int64_t length);

}  // namespace troika::reference
