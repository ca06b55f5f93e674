#pragma once

#include <optional>

#include "troika/array.hpp"
#include "troika/queue.hpp"

namespace troika {

struct HistogramRange {
  double low = 0;
  double high = 1;
};

struct HistogramOptions {
  /// The outer edges. Without them, the least and the greatest value, found on the device.
  std::optional<HistogramRange> range{};
};

// As in numpy.histogram, a bin holds its lower edge and the last holds its upper edge too. NaNs and values
// beyond the edges are not counted. `input` is any real view, and `counts` a vector of i64 or u64, which is
// overwritten. Nothing waits.

/// Counts the values in as many bins of equal width as `counts` has elements.
TROIKA_API void histogram(const Queue& queue, const Array& input, const Array& counts,
                          const HistogramOptions& options = {});

/// The same for bins between `edges`, a real vector that never falls and is one longer than `counts`.
TROIKA_API void histogram(const Queue& queue, const Array& input, const Array& edges, const Array& counts);

/// Fills the f32 or f64 vector `edges` with those of the equal bins, as numpy.histogram_bin_edges does.
TROIKA_API void histogram_edges(const Queue& queue, const Array& input, const Array& edges,
                                const HistogramOptions& options = {});

}  // namespace troika
