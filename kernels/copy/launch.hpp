// Queues the cheapest work that copies or fills a view. The views are on the queue's device and not empty.
#pragma once

#include "troika/queue.hpp"
#include "troika/scalar.hpp"

namespace troika::kernels {

/// The views have one shape and do not overlap. `target` is complex if `source` is.
void launch_copy(const Queue& queue, const Array& source, const Array& target);

void launch_fill(const Queue& queue, Scalar value, const Array& target);

}  // namespace troika::kernels
