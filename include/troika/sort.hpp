#pragma once

#include "troika/array.hpp"
#include "troika/queue.hpp"

namespace troika {

struct SortOptions {
  /// Largest first. Equal keys keep their order, and NaNs come last, in both directions.
  bool descending = false;
  /// The axis to sort along, which may be negative as in NumPy.
  int axis = -1;
};

// Keys are views of u32, i32, u64, i64, f32 or f64. The sort is stable, the two zeros are equal, and so are
// all NaNs; every key keeps its bits. Outputs have the shape of `keys`. Nothing waits.

/// `output` has the keys' type, and may be `keys` itself.
TROIKA_API void sort(const Queue& queue, const Array& keys, const Array& output,
                     const SortOptions& options = {});

/// Moves each value with its key. Values have the keys' shape and any type. Each output has its input's type,
/// and may be that input itself.
TROIKA_API void sort_pairs(const Queue& queue, const Array& keys, const Array& values,
                           const Array& sorted_keys, const Array& sorted_values,
                           const SortOptions& options = {});

/// The indices along the axis that would sort `keys`. They are i64, or u64, u32 or i32 where those hold them.
TROIKA_API void argsort(const Queue& queue, const Array& keys, const Array& indices,
                        const SortOptions& options = {});

}  // namespace troika
