// What the tests of reproducible results share: awkward data, the settings that must change no bit, and
// comparisons of bits.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "tests/support/devices.hpp"
#include "tests/support/placed.hpp"

namespace troika::test {

/// Skipped on a device that lacks the arithmetic.
class ReproducibleTest : public DeviceTest {
 protected:
  void SetUp() override;

  /// Calls `body` as it is, and on the CPU backend with each instruction set and with one thread. Its queue
  /// is the one to use.
  void for_each_setting(const std::function<void(const Queue&)>& body) const;
};

/// Calls `body` in each rounding mode but the default, with denormals flushed. Only Troika's calls belong in
/// it: make data and references outside.
void for_each_host_mode(const std::function<void()>& body);

enum class Values {
  plain,    ///< Of both signs and several magnitudes, so that another order of addition gives other bits.
  tiny,     ///< Denormal numbers and their neighbours.
  special,  ///< Plain, with some zeros of both signs, infinities and NaNs.
};

/// Made from integers alone, so they are the same on every machine. Real is float or double.
template <typename Real>
[[nodiscard]] std::vector<Real> make_values(std::int64_t count, std::uint64_t seed,
                                            Values kind = Values::plain);

/// For Placed, which takes them without rounding.
template <typename Real>
[[nodiscard]] Numbers as_numbers(const std::vector<Real>& values) {
  return {values.begin(), values.end()};
}

/// Whether the output has these bits, or a NaN where they have one, and intact guards. A complex number is
/// two values.
template <typename Real>
[[nodiscard]] testing::AssertionResult has_bits(const Placed& output, const std::vector<Real>& expected);

/// FNV-1a, for holding an order of arithmetic to the results that it has always given.
[[nodiscard]] std::uint64_t hash_of(std::span<const std::byte> bytes);

}  // namespace troika::test
