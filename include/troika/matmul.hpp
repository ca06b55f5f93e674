#pragma once

#include "troika/array.hpp"
#include "troika/queue.hpp"
#include "troika/scalar.hpp"

namespace troika {

struct MatmulOptions {
  Scalar alpha = 1;
  Scalar beta = 0;  ///< At 0, `c` is never read.
};

/// c = alpha * a * b + beta * c, for f32 matrices a (m, k), b (k, n) and c (m, n), in true f32 arithmetic.
/// As in numpy.matmul, a one-dimensional `a` is a row and a one-dimensional `b` a column, and `c` then lacks
/// that axis. Any views will do, and `c` may overlap an input.
TROIKA_API void matmul(const Queue& queue, const Array& a, const Array& b, const Array& c,
                       const MatmulOptions& options = {});

/// The shape of `c` for operands of these shapes. Throws what matmul would if they do not fit together.
[[nodiscard]] TROIKA_API Shape matmul_shape(const Shape& a, const Shape& b);

}  // namespace troika
