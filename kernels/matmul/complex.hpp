#pragma once

#include "troika/matmul.hpp"

namespace troika::kernels {

/// Queues matmul for complex arguments. All has been checked but the range of alpha and beta.
void multiply_complex(const Queue& queue, const Array& a, const Array& b, const Array& c,
                      const MatmulOptions& options);

}  // namespace troika::kernels
