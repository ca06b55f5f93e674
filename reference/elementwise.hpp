#pragma once

#include <complex>

#include "troika/elementwise.hpp"

namespace troika::reference {

using Value = std::complex<long double>;

/// In extended precision, by the C++ library. Inputs that `op` lacks are ignored, and a truth is 1 or 0.
[[nodiscard]] long double elementwise(ElementwiseOp op, long double a, long double b, long double c);
[[nodiscard]] Value elementwise(ElementwiseOp op, Value a, Value b, Value c);

/// Of integers, exactly, and then wrapped into the integer type `result`.
[[nodiscard]] long double wrapping_elementwise(ElementwiseOp op, long double a, long double b, long double c,
                                               Type result);

[[nodiscard]] bool is_comparison(ElementwiseOp op);
[[nodiscard]] bool takes_complex(ElementwiseOp op);

/// Whether `op` of integers is an integer.
[[nodiscard]] bool keeps_integers(ElementwiseOp op);

/// The most error that the manual allows, in units of roundoff of the result's magnitude. For a complex fma,
/// that is the magnitude of its two terms.
[[nodiscard]] double elementwise_roundoffs(ElementwiseOp op, bool is_complex);

}  // namespace troika::reference
