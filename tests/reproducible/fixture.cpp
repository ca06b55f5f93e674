#include "tests/reproducible/fixture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cfenv>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>

#include "tests/support/instruction_sets.hpp"
#include "troika/float_modes.hpp"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace troika::test {
namespace {

void flush_denormals() {
#if defined(__x86_64__)
  constexpr unsigned results_and_operands = 0x8040;
  _mm_setcsr(_mm_getcsr() | results_and_operands);
#elif defined(__aarch64__)
  std::uint64_t control = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(control));
  __asm__ volatile("msr fpcr, %0" : : "r"(control | 1U << 24U));
#endif
}

}  // namespace

void ReproducibleTest::SetUp() {
  DeviceTest::SetUp();
  if (IsSkipped() || HasFailure()) return;
  const DeviceInfo& info = device().info();
  if (!info.has_fma || !info.has_denormals || !info.has_exact_division) {
    GTEST_SKIP() << info.name << " cannot give reproducible results";
  }
}

void ReproducibleTest::for_each_setting(const std::function<void(const Queue&)>& body) const {
  if (device().backend() != Backend::cpu) return body(queue());
  for_each_instruction_set(queue(), [&] {
    // A processor with no other target has no fused multiply-add, and refuses.
    if (hwy::SupportedTargets() != HWY_SCALAR) body(queue());
  });
  SCOPED_TRACE("one thread");
  device().set_thread_limit(1);
  body(queue());
  queue().finish();
  device().set_thread_limit(0);
}

void for_each_host_mode(const std::function<void()>& body) {
  for (const int rounding : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    const DefaultFloatModes restored;
    std::fesetround(rounding);
    flush_denormals();
    body();
    EXPECT_EQ(std::fegetround(), rounding) << "the host's mode was not restored";
  }
}

template <typename Real>
std::vector<Real> make_values(std::int64_t count, std::uint64_t seed, Values kind) {
  using Limits = std::numeric_limits<Real>;
  constexpr std::array specials{
      Real{0}, -Real{0}, Real{0}, -Real{0}, Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()};
  const int lowest = kind == Values::tiny ? Limits::min_exponent - 6 : -4;
  std::mt19937_64 bits{seed};
  std::vector<Real> values(count);
  for (Real& value : values) {
    const auto digits = static_cast<Real>(static_cast<std::int64_t>(bits()) >> (63 - Limits::digits));
    value = std::ldexp(digits, lowest + static_cast<int>(bits() % 8) - Limits::digits);
  }
  for (std::size_t i = 0; kind == Values::special && count > 0 && i < specials.size(); ++i) {
    values[bits() % count] = specials[i];
  }
  return values;
}

template <typename Real>
testing::AssertionResult has_bits(const Placed& output, const std::vector<Real>& expected) {
  const auto failure = [&](const std::string& fault) {
    return testing::AssertionFailure() << fault << " in " << to_string(output);
  };
  const Placed::Contents contents = output.contents();
  if (!contents.has_intact_guards) return failure("a guard was written");
  if (contents.bytes.size() != expected.size() * sizeof(Real)) return failure("the size is wrong");
  for (std::size_t i = 0; i < expected.size(); ++i) {
    Real value = 0;
    std::memcpy(&value, &contents.bytes[i * sizeof(Real)], sizeof(Real));
    // The poison is a NaN of all ones, which no arithmetic makes.
    const bool is_written =
        std::ranges::any_of(std::span{contents.bytes}.subspan(i * sizeof(Real), sizeof(Real)),
                            [](std::byte byte) { return byte != std::byte{0xFF}; });
    const bool is_same = std::isnan(expected[i])
                             ? std::isnan(value) && is_written
                             : value == expected[i] && std::signbit(value) == std::signbit(expected[i]);
    if (!is_same) return failure(fmt::format("value {} is {:a}, not {:a},", i, value, expected[i]));
  }
  return testing::AssertionSuccess();
}

template std::vector<float> make_values(std::int64_t, std::uint64_t, Values);
template std::vector<double> make_values(std::int64_t, std::uint64_t, Values);
template testing::AssertionResult has_bits(const Placed&, const std::vector<float>&);
template testing::AssertionResult has_bits(const Placed&, const std::vector<double>&);

std::uint64_t hash_of(std::span<const std::byte> bytes) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const std::byte byte : bytes) hash = (hash ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001B3;
  return hash;
}

}  // namespace troika::test
