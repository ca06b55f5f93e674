// Roots of unity, and the tables made of them that every backend needs. All are computed on the host with
// more digits than they keep. A `type` is c32 or c64.
#pragma once

#include <complex>
#include <cstdint>
#include <span>
#include <vector>

#include "troika/buffer.hpp"
#include "troika/type.hpp"

namespace troika::kernels {

using FftValues = std::vector<std::complex<double>>;

/// The n-th roots of unity, each the product of two from tables of about sqrt(n): a few nanoseconds a root.
class UnitRoots {
 public:
  UnitRoots(Type type, std::int64_t n);

  /// exp(-2 pi i k / n) for 0 <= k < n. Rounded to `type`, it is right but for rare last bits, and exact on
  /// the axes.
  [[nodiscard]] std::complex<double> operator[](std::int64_t k) const;

 private:
  std::int64_t n_;
  int low_bits_;
  /// Laid out as SplitRoots is. c32 has the first and c64 the second.
  FftValues narrow_;
  std::vector<std::complex<long double>> wide_;
};

/// `values` on the device, rounded to `type`. There is one element even if there are no values.
[[nodiscard]] Buffer table_of(const Device& device, Type type, std::span<const std::complex<double>> values);

/// All n-th roots of unity in about 2 sqrt(n) values on the device. Root k is
/// table[k & (2^low_bits - 1)] * table[2^low_bits + (k >> low_bits)].
struct SplitRoots {
  Buffer table;
  int low_bits;
};
[[nodiscard]] SplitRoots split_roots(const Device& device, Type type, std::int64_t n);

/// The same, for roots that are right but for their last rounding. The first 2^low_bits values are the low
/// roots less 1. Then each high root takes two, whose sum it is; so root k is high + (rest + high * low).
struct PreciseRoots {
  Buffer table;
  int low_bits;
};
[[nodiscard]] PreciseRoots precise_roots(const Device& device, Type type, std::int64_t n);

/// The forward transform of a smooth number of values.
[[nodiscard]] FftValues spectrum_of(Type type, const FftValues& values);

/// exp(-pi i j^2 / length) for j below `length`.
[[nodiscard]] FftValues chirp_of(Type type, std::int64_t length);

/// `padded` values that have the conjugate of chirp[j] at j and at -j, and zeros between.
[[nodiscard]] FftValues wrapped_conjugate(const FftValues& chirp, std::int64_t padded);

/// With F the forward transform of `padded` points and ' for conjugation, Bluestein's transform of x is
///   chirp * F((F(chirp * x, filled up with zeros) * response)')'.
/// This is that response, in natural order: F of the conjugate chirp wrapped around 0, divided by `padded`.
/// It is for lengths that fit on chip.
[[nodiscard]] FftValues bluestein_response(Type type, std::int64_t length, std::int64_t padded);

}  // namespace troika::kernels
