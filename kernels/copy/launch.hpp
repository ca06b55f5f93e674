// Queues the cheapest work that copies or fills a view. The views are on the queue's device and not empty.
#pragma once

#include <array>
#include <cstdint>

#include "troika/queue.hpp"
#include "troika/scalar.hpp"

namespace troika::kernels {

/// The views have one shape and do not overlap. `target` is complex if `source` is.
void launch_copy(const Queue& queue, const Array& source, const Array& target);

void launch_fill(const Queue& queue, Scalar value, const Array& target);

/// The real and the imaginary part of `value`, converted as by copy to a part of `type`.
[[nodiscard]] std::array<std::uint64_t, 2> bits_of_parts(Scalar value, Type type);

}  // namespace troika::kernels
