#pragma once

#include "troika/take.hpp"

namespace troika::kernels {

/// `axis` is not negative and not empty, nor is the output, which overlaps nothing.
void launch_take(const Queue& queue, const Array& input, const Array& indices, const Array& output, int axis,
                 const TakeOptions& options);

}  // namespace troika::kernels
