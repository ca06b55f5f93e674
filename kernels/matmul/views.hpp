// Bringing any views into the form that problem.hpp states.
#pragma once

#include <string_view>

#include "troika/matmul.hpp"

namespace troika::kernels {

/// MatmulOptions, as MatmulProblem holds them.
struct CheckedMatmulOptions {
  double alpha;
  double beta;
  Precision precision;
  std::string_view variant;
  bool reproducible;
};

/// Queues matmul for real arguments that have been checked.
void multiply_views(const Queue& queue, const Array& a, const Array& b, const Array& c,
                    const CheckedMatmulOptions& options);

}  // namespace troika::kernels
