#pragma once

#include <complex>
#include <type_traits>

namespace troika {

/// One number of any element type, as options take it: `{.alpha = 2}`, `{.alpha = 0.5F}`.
/// It holds every double and every 64-bit integer exactly; an operation rounds it once, to its own type.
class Scalar {
 public:
  template <typename T>
    requires std::is_arithmetic_v<T>
  constexpr Scalar(T value) noexcept
      : real_{static_cast<long double>(value)}, is_integer_{std::is_integral_v<T>} {}

  template <typename T>
  constexpr Scalar(std::complex<T> value) noexcept
      : real_{static_cast<long double>(value.real())},
        imag_{static_cast<long double>(value.imag())},
        is_complex_{true} {}

  [[nodiscard]] constexpr long double real() const noexcept { return real_; }
  [[nodiscard]] constexpr long double imag() const noexcept { return imag_; }
  /// These two tell of the type that it was made from, whatever the value: 2.0 is no integer.
  [[nodiscard]] constexpr bool is_integer() const noexcept { return is_integer_; }
  [[nodiscard]] constexpr bool is_complex() const noexcept { return is_complex_; }

 private:
  long double real_;
  long double imag_ = 0;
  bool is_integer_ = false;
  bool is_complex_ = false;
};

}  // namespace troika
