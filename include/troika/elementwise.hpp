#pragma once

#include <complex>
#include <initializer_list>
#include <span>
#include <string_view>
#include <type_traits>
#include <variant>

#include "troika/array.hpp"
#include "troika/queue.hpp"
#include "troika/scalar.hpp"

namespace troika {

/// An input of an elementwise operation: any view, or a number on the host. A number on the device, such as a
/// norm, is an Array of shape ().
class Operand {
 public:
  Operand(const Array& array) : value_{array} {}
  template <typename T>
    requires std::is_constructible_v<Scalar, T>
  Operand(const T& number) noexcept : value_{Scalar{number}} {}

  /// One of these two is null.
  [[nodiscard]] const Array* array() const noexcept { return std::get_if<Array>(&value_); }
  [[nodiscard]] const Scalar* scalar() const noexcept { return std::get_if<Scalar>(&value_); }

 private:
  std::variant<Array, Scalar> value_;
};

/// The functions below. New operations go last.
enum class ElementwiseOp {
  add,
  subtract,
  multiply,
  divide,
  fma,
  minimum,
  maximum,
  abs,
  sqrt,
  exp,
  log,
  tanh,
  hypot,
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
  where,
  conjugate,
  unit_phase,
};

/// The enumerator's spelling, such as "less_equal".
[[nodiscard]] TROIKA_API std::string_view name_of(ElementwiseOp op);

/// The inverse of name_of. An unknown name is an error that lists the known ones.
[[nodiscard]] TROIKA_API ElementwiseOp parse_elementwise_op(std::string_view name);

/// How many inputs an operation takes.
[[nodiscard]] TROIKA_API int input_count(ElementwiseOp op);

/// The shape that arrays of two shapes broadcast to, by NumPy's rules.
[[nodiscard]] TROIKA_API Shape broadcast_shape(const Shape& first, const Shape& second);

/// Applies `op` to the inputs, which are broadcast to the output's shape. Any views and types will do, and
/// `output` may be or overlap an input. Nothing waits.
///
/// The arithmetic is wide enough for every array, the output included, and is floating if any of them or any
/// number is. An integer result wraps. A floating one is converted to the output's type as by troika::copy.
TROIKA_API void elementwise(const Queue& queue, ElementwiseOp op, std::span<const Operand> inputs,
                            const Array& output);
inline void elementwise(const Queue& queue, ElementwiseOp op, std::initializer_list<Operand> inputs,
                        const Array& output) {
  elementwise(queue, op, std::span{inputs.begin(), inputs.size()}, output);
}

// Each of these is `elementwise` with the operation of its name, which is NumPy's.

TROIKA_API void add(const Queue& queue, const Operand& a, const Operand& b, const Array& output);
TROIKA_API void subtract(const Queue& queue, const Operand& a, const Operand& b, const Array& output);
TROIKA_API void multiply(const Queue& queue, const Operand& a, const Operand& b, const Array& output);
/// The true quotient, of integers too.
TROIKA_API void divide(const Queue& queue, const Operand& a, const Operand& b, const Array& output);
/// a * b + c, rounded once for real values.
TROIKA_API void fma(const Queue& queue, const Operand& a, const Operand& b, const Operand& c,
                    const Array& output);

/// A NaN wins.
TROIKA_API void minimum(const Queue& queue, const Operand& a, const Operand& b, const Array& output);
TROIKA_API void maximum(const Queue& queue, const Operand& a, const Operand& b, const Array& output);
/// Of a complex value, its magnitude, for which the output may be real.
TROIKA_API void abs(const Queue& queue, const Operand& a, const Array& output);

TROIKA_API void sqrt(const Queue& queue, const Operand& a, const Array& output);
TROIKA_API void exp(const Queue& queue, const Operand& a, const Array& output);
TROIKA_API void log(const Queue& queue, const Operand& a, const Array& output);
TROIKA_API void tanh(const Queue& queue, const Operand& a, const Array& output);
/// sqrt(a^2 + b^2), without overflow or underflow on the way.
TROIKA_API void hypot(const Queue& queue, const Operand& a, const Operand& b, const Array& output);

/// A comparison writes 1 or 0, in any real type.
TROIKA_API void equal(const Queue& queue, const Operand& a, const Operand& b, const Array& output);
TROIKA_API void not_equal(const Queue& queue, const Operand& a, const Operand& b, const Array& output);
TROIKA_API void less(const Queue& queue, const Operand& a, const Operand& b, const Array& output);
TROIKA_API void less_equal(const Queue& queue, const Operand& a, const Operand& b, const Array& output);
TROIKA_API void greater(const Queue& queue, const Operand& a, const Operand& b, const Array& output);
TROIKA_API void greater_equal(const Queue& queue, const Operand& a, const Operand& b, const Array& output);
/// `a` where the real `condition` is not zero, and `b` elsewhere.
TROIKA_API void where(const Queue& queue, const Operand& condition, const Operand& a, const Operand& b,
                      const Array& output);

TROIKA_API void conjugate(const Queue& queue, const Operand& a, const Array& output);
/// a / |a|, and 0 for 0, as numpy.sign gives it.
TROIKA_API void unit_phase(const Queue& queue, const Operand& a, const Array& output);

}  // namespace troika
