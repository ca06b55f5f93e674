#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "troika/array.hpp"
#include "troika/queue.hpp"
#include "troika/scalar.hpp"

namespace troika {

/// How f32 and c32 inputs may be multiplied. Each is a permission: true f32 always satisfies it.
enum class Precision {
  full,   ///< True f32.
  tf32,   ///< On tensor cores, with the inputs rounded to 11 significant bits.
  split,  ///< On tensor cores, in high and low parts, with an error within twice that of true f32.
};

/// The enumerator's spelling, such as "tf32".
[[nodiscard]] TROIKA_API std::string_view name_of(Precision precision);

/// The inverse of name_of. An unknown name is an error that lists the known ones.
[[nodiscard]] TROIKA_API Precision parse_precision(std::string_view name);

struct MatmulOptions {
  Scalar alpha = 1;
  Scalar beta = 0;                        ///< At 0, `c` is never read.
  Precision precision = Precision::full;  ///< Inputs other than f32 and c32 ignore it.
  /// One of matmul_variants, to run in place of the library's choice. For tests and measurements.
  std::string variant{};
  /// The same bits on every device. A device that cannot keep to that refuses.
  bool reproducible = false;
};

/// c = alpha * a * b + beta * c, for matrices a (m, k), b (k, n) and c (m, n).
///
/// All three are f32, f64, c32 or c64; or `a` and `b` are both f16 or both bf16, the sums are f32, and `c`
/// has their type or f32. Shapes follow numpy.matmul: axes before the last two are batches, which broadcast;
/// a one-dimensional `a` is a row and a one-dimensional `b` a column, and `c` then lacks that axis. Any views
/// will do, and `c` may overlap an input.
TROIKA_API void matmul(const Queue& queue, const Array& a, const Array& b, const Array& c,
                       const MatmulOptions& options = {});

/// The shape of `c` for operands of these shapes. Throws what matmul would if they do not fit together.
[[nodiscard]] TROIKA_API Shape matmul_shape(const Shape& a, const Shape& b);

/// `permitted` if this device has it, else Precision::full.
[[nodiscard]] TROIKA_API Precision matmul_precision(const Device& device, Precision permitted);

/// The kernels that this device may use for inputs of `type`, by name. Each takes every shape and view.
/// The names can change from one release to the next, so take them from here. Refuses the types that matmul
/// would.
[[nodiscard]] TROIKA_API std::vector<std::string> matmul_variants(const Device& device, Type type,
                                                                  Precision permitted = Precision::full);

}  // namespace troika
