#include "reference/philox.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <type_traits>

#include "reference/numbers.hpp"

namespace troika::reference {
namespace {

__extension__ using Wide = unsigned __int128;

/// Field `index` of the stream, cut into fields of `bits` each.
Wide field(std::uint64_t seed, int bits, std::uint64_t index) {
  const auto low = [](std::uint64_t value) { return static_cast<std::uint32_t>(value); };
  const std::uint64_t block = index / (128 / bits);
  const PhiloxWords words = philox({low(block), low(block >> 32), 0, 0}, {low(seed), low(seed >> 32)});
  Wide all = 0;
  for (int i = 0; i < 4; ++i) all |= Wide{words[i]} << 32 * i;
  return all >> index % (128 / bits) * bits & ~Wide{0} >> (128 - bits);
}

long double bits(const Draw& draw, std::uint64_t index) {
  const int width = 8 * static_cast<int>(size_of(draw.type));
  const auto value = static_cast<long double>(field(draw.seed, width, index));
  return value > highest_of(draw.type) ? value - std::ldexp(1.0L, width) : value;
}

long double integer(const Draw& draw, std::uint64_t index) {
  const auto range = static_cast<Wide>(draw.second - draw.first);
  const int width = range <= Wide{1} << 32 ? 64 : 128;
  const Wide fraction = field(draw.seed, width, index);
  Wide product = 0;  // By long multiplication, dropping each digit as it is finished.
  for (int bit = 0; bit < width; bit += 32)
    product = (product + range * (fraction >> bit & 0xFFFFFFFF)) >> 32;
  return draw.first + static_cast<long double>(product);
}

template <typename Real>
struct Reals {
  static constexpr bool is_f32 = sizeof(Real) == 4;
  static constexpr int width = 8 * sizeof(Real);
  using Bits = std::conditional_t<is_f32, std::uint32_t, std::uint64_t>;

  static Bits bits_at(std::uint64_t seed, std::uint64_t index) {
    return static_cast<Bits>(field(seed, width, index));
  }

  static Real uniform(const Draw& draw, std::uint64_t index) {
    constexpr int digits = std::numeric_limits<Real>::digits;
    const Real fraction =
        std::ldexp(static_cast<Real>(bits_at(draw.seed, index) >> (width - digits)), -digits);
    const auto low = static_cast<Real>(draw.first);
    const auto high = static_cast<Real>(draw.second);
    const Real value = std::fma(fraction, high - low, low);
    return value < std::nextafter(high, low) ? value : std::nextafter(high, low);
  }

  /// Horner's rule, for the terms x^k / divisor(k) with k below `count`.
  template <typename Divisor>
  static Real series(int count, Real x, const Divisor& divisor) {
    Real sum = 0;
    for (int k = count - 1; k >= 0; --k) sum = std::fma(sum, x, 1 / static_cast<Real>(divisor(k)));
    return sum;
  }

  /// n!, with the sign of its term in the sine's or the cosine's series.
  static std::int64_t signed_factorial(int n) {
    std::int64_t product = n / 2 % 2 == 0 ? 1 : -1;
    for (; n > 1; --n) product *= n;
    return product;
  }

  /// In (0, 1].
  static Real fraction_of_pair(std::uint64_t seed, std::uint64_t index) {
    return std::ldexp(static_cast<Real>(bits_at(seed, index / 2 * 2) | 1), -width);
  }

  static Real minus_twice_log(Real u) {
    int halvings = 0;
    for (; u < Real{0.75}; u *= 2) ++halvings;
    Real s = (u - 1) / 2;
    Real power = -s;
    for (int step = 0; step < (is_f32 ? 4 : 5); ++step, power *= power) s = std::fma(s, power, s);
    const Real rest = series(is_f32 ? 4 : 10, s * s, [](int k) { return 2 * k + 3; });
    return std::fma(static_cast<Real>(halvings), 2 * std::numbers::ln2_v<Real>,
                    -4 * std::fma(s * (s * s), rest, s));
  }

  static Real root(Real x) {
    const auto start = static_cast<Bits>(is_f32 ? 0x5F376000 : 0x5FE6EC0000000000);
    const Real guess = std::bit_cast<Real>(start - std::bit_cast<Bits>(x) / 2);
    Real g = x * guess;
    Real h = guess / 2;
    for (int step = 0; step < (is_f32 ? 2 : 3); ++step) {
      const Real e = std::fma(-g, h, Real{0.5});
      g = std::fma(g, e, g);
      h = std::fma(h, e, h);
    }
    return std::fma(std::fma(-g, g, x), h, g);
  }

  /// An element's angle, as whole quarter turns and a fraction of one from -1/2 on. An odd element takes the
  /// sine, which is the cosine a quarter turn earlier.
  struct Angle {
    Angle(std::uint64_t seed, std::uint64_t index) {
      const long double all = std::ldexp(static_cast<long double>(bits_at(seed, index | 1)), 2 - width);
      const long double whole = std::round(all);
      quarters = (static_cast<int>(whole) + (index % 2 == 0 ? 0 : 3)) % 4;
      rest = all - whole;
    }

    template <typename T>
    [[nodiscard]] T cosine(T cosine_of_rest, T sine_of_rest) const {
      return std::array{cosine_of_rest, -sine_of_rest, -cosine_of_rest, sine_of_rest}[quarters];
    }

    int quarters;
    long double rest;
  };

  static Real normal(const Draw& draw, std::uint64_t index) {
    const Angle angle{draw.seed, index};
    const Real x = static_cast<Real>(angle.rest) * (std::numbers::pi_v<Real> / 2);
    const Real even = series(is_f32 ? 6 : 9, x * x, [](int k) { return signed_factorial(2 * k); });
    const Real odd = series(is_f32 ? 4 : 8, x * x, [](int k) { return signed_factorial(2 * k + 3); });
    const Real radius = root(minus_twice_log(fraction_of_pair(draw.seed, index)));
    return std::fma(radius * angle.cosine(even, std::fma(x * (x * x), odd, x)),
                    static_cast<Real>(draw.second), static_cast<Real>(draw.first));
  }

  static long double exact_normal(std::uint64_t seed, std::uint64_t index) {
    const Angle angle{seed, index};
    const long double x = angle.rest * std::numbers::pi_v<long double> / 2;
    const long double u = fraction_of_pair(seed, index);
    return std::sqrt(-2 * std::log(u)) * angle.cosine(std::cos(x), std::sin(x));
  }
};

}  // namespace

PhiloxWords philox(PhiloxWords counter, std::array<std::uint32_t, 2> key) {
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t a = std::uint64_t{0xD2511F53} * counter[0];
    const std::uint64_t b = std::uint64_t{0xCD9E8D57} * counter[2];
    counter = {static_cast<std::uint32_t>(b >> 32) ^ counter[1] ^ key[0], static_cast<std::uint32_t>(b),
               static_cast<std::uint32_t>(a >> 32) ^ counter[3] ^ key[1], static_cast<std::uint32_t>(a)};
    key = {key[0] + 0x9E3779B9, key[1] + 0xBB67AE85};
  }
  return counter;
}

long double drawn(const Draw& draw, std::uint64_t index) {
  if (draw.distribution == Distribution::bits) return bits(draw, index);
  if (draw.distribution == Distribution::integers) return integer(draw, index);
  if (draw.distribution == Distribution::uniform) {
    return draw.type == Type::f32 ? Reals<float>::uniform(draw, index) : Reals<double>::uniform(draw, index);
  }
  return draw.type == Type::f32 ? Reals<float>::normal(draw, index) : Reals<double>::normal(draw, index);
}

long double exact_normal(Type type, std::uint64_t seed, std::uint64_t index) {
  return type == Type::f32 ? Reals<float>::exact_normal(seed, index)
                           : Reals<double>::exact_normal(seed, index);
}

}  // namespace troika::reference
