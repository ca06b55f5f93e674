// What an FFT or a spectral filter is asked to do, checked and in one spelling.
#pragma once

#include <vector>

#include "kernels/common/checks.hpp"
#include "troika/fft.hpp"

namespace troika::kernels {

struct FftProblem {
  enum class Kind { forward, inverse, filter };

  Kind kind;
  Type type;    ///< The signal's.
  Shape shape;  ///< The signal's.
  /// Counted from 0, in the forward transform's order: a real signal's halved axis, then the innermost first.
  std::vector<int> axes;
  FftNorm norm;
  bool reproducible;

  [[nodiscard]] Type spectrum_type() const { return complex_type(type); }
  [[nodiscard]] Shape spectrum_shape() const;
  bool operator==(const FftProblem&) const = default;
};

/// Refuses a type that no transform takes, or that the device has no arithmetic for.
void check_fft_type(const Checks& check, std::string_view name, Type type);

/// For a type that has been checked.
[[nodiscard]] FftProblem checked_problem(const Checks& check, FftProblem::Kind kind, Type type,
                                         const Shape& shape, std::vector<int> axes, FftNorm norm,
                                         bool reproducible = false);

}  // namespace troika::kernels
