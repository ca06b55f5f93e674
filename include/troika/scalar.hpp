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
  constexpr Scalar(T value) noexcept : real_{static_cast<long double>(value)} {}

  template <typename T>
  constexpr Scalar(std::complex<T> value) noexcept
      : real_{static_cast<long double>(value.real())}, imag_{static_cast<long double>(value.imag())} {}

  [[nodiscard]] constexpr long double real() const noexcept { return real_; }
  [[nodiscard]] constexpr long double imag() const noexcept { return imag_; }

 private:
  long double real_;
  long double imag_ = 0;
};

}  // namespace troika
