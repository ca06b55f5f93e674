#pragma once

#include <optional>

#include "troika/array.hpp"
#include "troika/queue.hpp"

namespace troika {

struct ScanOptions {
  /// Whether each sum leaves its own element out, so that the first is 0.
  bool exclusive = false;
  /// The axis to add along, which may be negative as in NumPy. Without one, all elements in row-major order.
  std::optional<int> axis{};
  /// The same bits on every device. A device that cannot keep to that refuses.
  bool reproducible = false;
};

/// The running sums of the view `input`, as numpy.cumsum gives them. Nothing waits.
/// `output` has the input's shape, or without an axis may be a vector of as many elements. It has scan_type,
/// or the input's type, in which integers wrap. It may be `input` itself.
TROIKA_API void scan(const Queue& queue, const Array& input, const Array& output,
                     const ScanOptions& options = {});

/// NumPy's type for the result: i64 for signed integers, u64 for unsigned ones, and f32 and f64 themselves.
/// Other types are refused.
[[nodiscard]] TROIKA_API Type scan_type(Type input);

}  // namespace troika
