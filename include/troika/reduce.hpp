#pragma once

#include "troika/array.hpp"
#include "troika/queue.hpp"

namespace troika {

/// New operations go last.
enum class ReduceOp { sum, min, max };

struct ReduceOptions {
  ReduceOp op = ReduceOp::sum;
};

/// Reduces every element of the f32 view `input` into `output`, an f32 array of one element. The result stays
/// on the device, and nothing waits. A NaN anywhere gives NaN. An empty sum is 0; an empty min or max is
/// refused.
TROIKA_API void reduce(const Queue& queue, const Array& input, const Array& output,
                       const ReduceOptions& options = {});

}  // namespace troika
