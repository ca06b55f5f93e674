#pragma once

#include "troika/histogram.hpp"

namespace troika::kernels {

/// Adds the values of a view that is not empty to `counts`. `edges` are f32 or f64, and hold every value of
/// the input's type. Both are contiguous, and `counts` overlaps nothing.
void launch_histogram(const Queue& queue, const Array& input, const Array& edges, const Array& counts);

[[nodiscard]] Kernel cpu_histogram_kernel(const Device& device, Type arithmetic);

/// The type in which values are held against edges.
[[nodiscard]] constexpr Type histogram_arithmetic(Type values) {
  return values == Type::f64 || (values >= Type::u32 && values <= Type::i64) ? Type::f64 : Type::f32;
}

/// The edges of equal bins for `input`, as a new vector of `type`. Those that are only `for_counting` may be
/// any that divide the input's values alike.
[[nodiscard]] Array equal_edges(const Queue& queue, const Array& input, std::int64_t bins,
                                const HistogramOptions& options, Type type, bool for_counting);

}  // namespace troika::kernels
