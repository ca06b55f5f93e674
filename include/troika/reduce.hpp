#pragma once

#include <optional>
#include <string_view>

#include "troika/array.hpp"
#include "troika/queue.hpp"

namespace troika {

/// `norm` is the 2-norm. New operations go last.
enum class ReduceOp { sum, min, max, mean, variance, argmin, argmax, norm };

/// The enumerator's spelling, such as "argmax".
[[nodiscard]] TROIKA_API std::string_view name_of(ReduceOp op);

/// The inverse of name_of. An unknown name is an error that lists the known ones.
[[nodiscard]] TROIKA_API ReduceOp parse_reduce_op(std::string_view name);

struct ReduceOptions {
  ReduceOp op = ReduceOp::sum;
  /// The axis to reduce, which may be negative as in NumPy. Without one, all of them.
  std::optional<int> axis{};
  /// A variance of n values divides by n - ddof. Other operations ignore it.
  int ddof = 0;
  /// The same bits on every device. A device that cannot keep to that refuses.
  bool reproducible = false;
};

struct DotOptions {
  /// The axis to add along. Without one, all of them.
  std::optional<int> axis{};
  /// Whether complex `a` is conjugated, as in numpy.vdot.
  bool conjugate = false;
  bool reproducible = false;  ///< As in ReduceOptions.
};

/// Reduces the view `input`, which is read once and in place. The result stays on the device, and nothing
/// waits. `output` has reduce_shape, or keeps the reduced axes with extent 1. It has reduce_type, or f32
/// where that is a real floating type. A NaN wins, and ties take the first index.
TROIKA_API void reduce(const Queue& queue, const Array& input, const Array& output,
                       const ReduceOptions& options = {});

/// The sum of the products of `a` and `b`, which are views of one shape and type. `output` is as for reduce,
/// with dot_type.
TROIKA_API void dot(const Queue& queue, const Array& a, const Array& b, const Array& output,
                    const DotOptions& options = {});

/// `shape` without `axis`, or a single value if there is none.
[[nodiscard]] TROIKA_API Shape reduce_shape(const Shape& shape, std::optional<int> axis = {});

/// NumPy's type for the result. Integers give 64-bit sums, and an f64 mean, variance or norm. Indices are
/// i64. Every other result has the input's type. Complex input has only a sum and a mean; the rest is
/// refused.
[[nodiscard]] TROIKA_API Type reduce_type(Type input, ReduceOp op);

/// The type of a dot product, which is that of a sum.
[[nodiscard]] TROIKA_API Type dot_type(Type input);

}  // namespace troika
