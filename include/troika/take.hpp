#pragma once

#include <limits>
#include <optional>

#include "troika/array.hpp"
#include "troika/queue.hpp"
#include "troika/scalar.hpp"

namespace troika {

/// What becomes of an index outside an axis of n elements. The last three are NumPy's.
enum class TakeMode {
  fill,   ///< -n to -1 count from the end. Any other gives fill_value.
  wrap,   ///< It is taken modulo n.
  clip,   ///< It becomes 0 or n - 1, so no index counts from the end.
  raise,  ///< As fill, but it is an error. The call waits to find out, so it cannot be recorded.
};

struct TakeOptions {
  /// The axis to index, which may be negative as in NumPy. Without one, all elements in row-major order.
  std::optional<int> axis{};
  TakeMode mode = TakeMode::fill;
  /// Converted as by troika::fill, so by default integers get 0.
  Scalar fill_value = std::numeric_limits<double>::quiet_NaN();
};

/// The elements of `input` at `indices`, as numpy.take gives them. `input` has any type, and `indices` any
/// integer type and shape. `output` has the input's type and take_shape. Any views will do.
TROIKA_API void take(const Queue& queue, const Array& input, const Array& indices, const Array& output,
                     const TakeOptions& options = {});

/// The input's shape with that of the indices in place of `axis`, or of all axes if there is none.
[[nodiscard]] TROIKA_API Shape take_shape(const Shape& input, const Shape& indices,
                                          std::optional<int> axis = {});

}  // namespace troika
