// Every operation's values, in every type.
#include <cmath>
#include <numeric>
#include <random>

#include "reference/elementwise.hpp"
#include "reference/formats.hpp"
#include "tests/reproducible/fixture.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/instruction_sets.hpp"

namespace troika::test {
namespace {

using Op = ElementwiseOp;
using reference::Value;
using Inputs = std::array<Numbers, 3>;

constexpr long double infinity = INFINITY;

bool is_same(long double a, long double b) { return a == b || (std::isnan(a) && std::isnan(b)); }

std::vector<Op> every_op() {
  std::vector<Op> ops;
  for (int op = 0; op <= static_cast<int>(Op::unit_phase); ++op) ops.push_back(static_cast<Op>(op));
  return ops;
}

std::vector<Type> types_up_to(Type last) {
  std::vector<Type> types;
  for (int type = 0; type <= static_cast<int>(last); ++type) types.push_back(static_cast<Type>(type));
  return types;
}

/// Every pair of `values` in the first two inputs.
Inputs pairs_of(const Numbers& values) {
  Inputs inputs;
  for (std::size_t i = 0; i < values.size() * values.size(); ++i) {
    inputs[0].push_back(values[i / values.size()]);
    inputs[1].push_back(values[i % values.size()]);
    inputs[2].push_back(values[i * 7 / 3 % values.size()]);
  }
  return inputs;
}

/// Adds values of both signs, whose exponents lie evenly from `low` to `high`. Only integers make them, so
/// they are the same on every machine.
void add_random(Inputs& inputs, Type type, int count, int low, int high) {
  std::mt19937_64 random{static_cast<std::uint64_t>(count + high)};
  for (Numbers& values : inputs) {
    for (int i = 0; i < count; ++i) {
      const long double fraction =
          static_cast<long double>(random() | 1ULL << 63) * (random() % 2 == 0 ? 1 : -1);
      const int exponent = low + static_cast<int>(random() % (high - low + 1));
      values.push_back(reference::nearest(real_type(type), std::ldexp(fraction, exponent - 64)));
    }
  }
}

Inputs awkward_reals(Type type) {
  const long double least = reference::least_normal_of(type);
  const long double most = reference::highest_of(type);
  Inputs inputs = pairs_of(
      {0, -0.0L, 1, -1, 2, 0.5, least, least / 8, -least / 1024, most, -most, infinity, -infinity, NAN});
  const int reach = std::ilogb(most);
  add_random(inputs, type, 3000, -3, 4);
  add_random(inputs, type, 1000, 4, type == Type::f32 ? 7 : 10);
  add_random(inputs, type, 2000, -reach - 20, reach);
  return inputs;
}

class ElementwiseValues : public DeviceTest {
 protected:
  /// A truth is u8.
  Numbers apply(Op op, Type type, const Inputs& values, Type result) const {
    const Shape shape{values[0].size() / (is_complex(type) ? 2 : 1)};
    std::vector<Operand> inputs;
    inputs.reserve(values.size());
    for (int i = 0; i < input_count(op); ++i) {
      const Array array = Placed{queue(), type, shape, values[i]};
      inputs.emplace_back(op == Op::where && i == 0 && is_complex(type) ? array.real() : array);
    }
    const Placed output{queue(), reference::is_comparison(op) ? Type::u8 : result, shape};
    elementwise(queue(), op, inputs, output);
    return output.read();
  }

  void expect_reals_right(Op op, Type type, const Inputs& x) const {
    const Numbers results = apply(op, type, x, type);
    const double bound = reference::elementwise_roundoffs(op, false) * reference::roundoff_of(type);
    for (std::size_t i = 0; i < results.size(); ++i) {
      const long double exact = reference::elementwise(op, x[0][i], x[1][i], x[2][i]);
      const long double rounded = reference::nearest(type, exact);
      const long double scale = std::max<long double>(std::abs(exact), reference::least_normal_of(type));
      const bool has_sign = exact != 0 || op == Op::minimum || op == Op::maximum ||
                            std::signbit(exact) == std::signbit(results[i]);
      const bool is_right =
          std::isnan(exact)
              ? std::isnan(results[i])
              : has_sign && (results[i] == rounded ||
                             (std::isfinite(exact) && std::abs(results[i] - exact) <= bound * scale));
      ASSERT_TRUE(is_right) << name_of(op) << ' ' << name_of(type) << " of " << x[0][i] << ", " << x[1][i]
                            << ", " << x[2][i] << " is " << results[i] << ", off by "
                            << (results[i] - exact) / scale / reference::roundoff_of(type);
    }
  }

  void expect_complexes_right(Op op, Type type, const Inputs& x) const {
    const Numbers results = apply(op, type, x, op == Op::abs ? real_type(type) : type);
    const bool is_real = results.size() != x[0].size();
    const double roundoff = reference::roundoff_of(type);
    for (std::size_t i = 0; i < x[0].size(); i += 2) {
      const Value a{x[0][i], op == Op::where ? 0 : x[0][i + 1]};
      const Value b{x[1][i], x[1][i + 1]};
      const Value c{x[2][i], x[2][i + 1]};
      const Value exact = reference::elementwise(op, a, b, c);
      const long double size = op == Op::fma ? std::abs(a * b) + std::abs(c) : std::abs(exact);
      if (!(size < reference::highest_of(type) / 4)) continue;
      const Value result = is_real ? Value{results[i / 2]} : Value{results[i], results[i + 1]};
      const long double scale = std::max<long double>(size, 2 * reference::least_normal_of(type));
      ASSERT_LE(std::abs(result - exact) / scale / roundoff, reference::elementwise_roundoffs(op, true))
          << name_of(op) << ' ' << name_of(type) << " of " << a << ", " << b << ", " << c << " is " << result;
    }
  }

  template <typename T>
  T one(Op op, std::initializer_list<Operand> inputs) const {
    const Placed output{queue(), type_of<T>, {1}};
    elementwise(queue(), op, inputs, output);
    return queue().download<T>(output)[0];
  }

  template <typename T>
  Array on_device(T value) const {
    return queue().upload(std::array{value}, {});
  }
};
TROIKA_ON_EVERY_DEVICE(ElementwiseValues);

TEST_P(ElementwiseValues, RealsAreWithinTheirBounds) {
  for (const Type type : {Type::f32, Type::f64}) {
    const Inputs inputs = awkward_reals(type);
    for_each_instruction_set(queue(), [&] {
      for (const Op op : every_op()) expect_reals_right(op, type, inputs);
    });
  }
}

TEST_P(ElementwiseValues, ComplexesAreWithinTheirBounds) {
  for (const Type type : {Type::c32, Type::c64}) {
    Inputs inputs = pairs_of({0, 1, -1, 0.5, 1 + 0x1p-20L, 0x1p-20L});
    const int reach = std::ilogb(reference::highest_of(type));
    add_random(inputs, type, 4000, -3, 3);
    add_random(inputs, type, 1000, 0, type == Type::c32 ? 7 : 10);
    add_random(inputs, type, 1000, -reach / 2, reach / 2);
    add_random(inputs, type, 200, reach - 4, reach - 1);
    add_random(inputs, type, 200, 4 - reach, 8 - reach);
    for_each_instruction_set(queue(), [&] {
      for (const Op op : every_op()) {
        if (reference::takes_complex(op)) expect_complexes_right(op, type, inputs);
      }
    });
  }
}

TEST_P(ElementwiseValues, ComplexesKeepTheirSpecialCases) {
  using C = std::complex<float>;
  constexpr float inf = INFINITY;
  const auto of = [&](Op op, C a, C b = {}) {
    return input_count(op) == 1 ? one<C>(op, {a}) : one<C>(op, {a, b});
  };
  EXPECT_EQ(of(Op::sqrt, {-4, 0}), C(0, 2));
  EXPECT_EQ(of(Op::sqrt, {-4, -0.0F}), C(0, -2));
  EXPECT_EQ(of(Op::sqrt, {1, -inf}), C(inf, -inf));
  EXPECT_EQ(of(Op::exp, {200, 0}), C(inf, 0));
  EXPECT_EQ(of(Op::log, 0), C(-inf, 0));
  EXPECT_EQ(of(Op::tanh, {-500, 0}), C(-1, 0));
  EXPECT_EQ(of(Op::divide, {1, -1}, 0), C(inf, -inf));
  EXPECT_EQ(of(Op::divide, {3e38F, 0}, {0, 3e38F}), C(0, -1));
  EXPECT_EQ(of(Op::unit_phase, 0), C(0, 0));
  EXPECT_EQ(of(Op::unit_phase, {5, -inf}), C(0, -1));
  EXPECT_EQ(of(Op::unit_phase, {0x3p-149F, 0x4p-149F}), C(0.6F, 0.8F));
  EXPECT_EQ(of(Op::multiply, {0.1F, 0.7F}, {0.1F, -0.7F}).imag(), 0);
  EXPECT_EQ(one<float>(Op::abs, {C(NAN, inf)}), inf);
  EXPECT_EQ(one<C>(Op::sqrt, {on_device(-9.0F)}), C(0, 3)) << "a complex output makes the arithmetic complex";
}

TEST_P(ElementwiseValues, IntegersAreExactAndWrap) {
  for (const Type type : types_up_to(Type::i64)) {
    const long double low = reference::lowest_of(type);
    const long double high = reference::highest_of(type);
    const Inputs x =
        pairs_of({low, low + 1, low < 0 ? -1.0L : 5.0L, 0, 1, 2, 100, std::floor(high / 2), high - 1, high});
    for_each_instruction_set(queue(), [&] {
      for (const Op op : every_op()) {
        if (!reference::keeps_integers(op)) continue;
        Numbers expected;
        for (std::size_t i = 0; i < x[0].size(); ++i)
          expected.push_back(reference::wrapping_elementwise(op, x[0][i], x[1][i], x[2][i], type));
        EXPECT_EQ(apply(op, type, x, type), expected) << name_of(op) << ' ' << name_of(type);
      }
    });
  }
}

TEST_P(ElementwiseValues, EveryTypeGoesToEveryOther) {
  for (const Type from : types_up_to(Type::f64)) {
    Inputs x;
    for (const long double value :
         Numbers{0,     0.5,    1.5,   2.5,     -0.5,     -1.5,    100,     -129,     255.5,    2049,
                 40000, -40000, 65520, 0x1p31L, -0x1p32L, 0x1p40L, 0x1p63L, -0x1p70L, infinity, NAN}) {
      // The highest 64-bit integers are no f64.
      x[0].push_back(
          reference::nearest(from, is_integer(from) ? std::clamp(value, -0x1p62L, 0x1p62L) : value));
    }
    for (const Type to : types_up_to(Type::c64)) {
      const Numbers results = apply(Op::conjugate, from, x, to);
      for (std::size_t i = 0; i < x[0].size(); ++i) {
        const long double expected = is_integer(from) && is_integer(to)
                                         ? reference::wrapping_elementwise(Op::conjugate, x[0][i], 0, 0, to)
                                         : reference::nearest(real_type(to), x[0][i]);
        const long double result = results[is_complex(to) ? 2 * i : i];
        EXPECT_TRUE(is_same(result, expected))
            << name_of(from) << ' ' << x[0][i] << " gave " << name_of(to) << ' ' << result;
      }
    }
  }
}

TEST_P(ElementwiseValues, HalvesRoundToNearestEven) {
  for (const Type type : {Type::f16, Type::bf16}) {
    std::vector<std::uint16_t> words(1 << 16);
    std::iota(words.begin(), words.end(), 0);
    const Numbers all = reference::to_numbers(type, std::as_bytes(std::span{words}));
    Inputs ties;
    for (std::size_t i = 1; i < all.size(); ++i) ties[0].push_back((all[i - 1] + all[i]) / 2);
    const Numbers widened = apply(Op::conjugate, type, {all}, Type::f32);
    const Numbers narrowed = apply(Op::conjugate, Type::f32, ties, type);
    for (std::size_t i = 0; i < narrowed.size(); ++i) {
      ASSERT_TRUE(is_same(widened[i], all[i])) << name_of(type) << ' ' << i;
      ASSERT_TRUE(is_same(narrowed[i], reference::nearest(type, ties[0][i]))) << name_of(type) << ' ' << i;
    }
  }
}

TEST_P(ElementwiseValues, TheArithmeticHoldsEveryArray) {
  const Array pixel = on_device<std::uint8_t>(200);
  EXPECT_EQ(one<std::uint8_t>(Op::add, {pixel, 100}), 44);
  EXPECT_EQ(one<std::uint8_t>(Op::add, {pixel, 100.0}), 255);
  EXPECT_EQ(one<std::int16_t>(Op::add, {pixel, pixel}), 400);
  EXPECT_EQ(one<float>(Op::subtract, {1, pixel}), -199);
  EXPECT_EQ(one<std::uint8_t>(Op::divide, {pixel, 3}), 67);
  EXPECT_EQ(one<std::uint8_t>(Op::less, {pixel, 1LL << 32}), 1);
  EXPECT_EQ(one<std::uint8_t>(Op::greater, {on_device(UINT32_MAX), on_device(-1)}), 1);
  EXPECT_EQ(one<std::uint8_t>(Op::less, {on_device<std::uint64_t>(1), UINT64_MAX}), 1);
  EXPECT_EQ(one<std::uint8_t>(Op::greater, {on_device(16777217), on_device(16777216.0F)}), 1);
  EXPECT_EQ(one<std::uint8_t>(Op::equal, {on_device(0.1F), 0.1}), 1) << "a number adapts to the arrays";
  EXPECT_EQ(one<std::uint8_t>(Op::equal, {on_device(0.1F), on_device(0.1)}), 0);
  EXPECT_EQ(one<std::uint8_t>(Op::less, {1, 1 + 1e-12}), 1);
  EXPECT_EQ(one<std::int64_t>(Op::add, {on_device(INT64_MAX - 2), 1}), INT64_MAX - 1);
  EXPECT_EQ(one<double>(Op::divide, {on_device(1.0F), 3}), 1.0 / 3);
  EXPECT_TRUE(throws(ErrorCode::unsupported, "both u64 and signed",
                     [&] { return one<std::uint8_t>(Op::less, {on_device(UINT64_MAX), -1}); }));
}

TEST_P(ElementwiseValues, TruthsHaveAnyRealType) {
  for (const Type type : types_up_to(Type::f64)) {
    const long double least = is_integer(type) ? 1 : reference::least_normal_of(type) / 4;
    const long double top_bit = !is_integer(type)                ? NAN
                                : reference::lowest_of(type) < 0 ? reference::lowest_of(type)
                                                                 : (reference::highest_of(type) + 1) / 2;
    const Placed condition{queue(), type, {4}, Numbers{0, -0.0L, least, top_bit}};
    const Placed chosen{queue(), Type::i8, {4}};
    where(queue(), condition.array(), 7, -7, chosen);
    EXPECT_EQ(chosen.read(), (Numbers{-7, -7, 7, 7})) << name_of(type);
    const Placed truths{queue(), type, {4}};
    less(queue(), chosen.array(), 0, truths);
    EXPECT_EQ(truths.read(), (Numbers{1, 1, 0, 0})) << name_of(type);
  }
  EXPECT_EQ(one<int>(Op::where, {1e-300, 1, 2}), 1);
}

class ReproducibleElementwise : public ReproducibleTest {};
TROIKA_ON_EVERY_DEVICE(ReproducibleElementwise);

TEST_P(ReproducibleElementwise, GivesTheSameBitsEverywhere) {
  for (const auto& [type, pinned] : {std::pair{Type::f32, 10870502881634539332ULL},
                                     {Type::f64, 17661534872304664405ULL},
                                     {Type::c32, 11947890281777122353ULL},
                                     {Type::c64, 8195839670807994771ULL}}) {
    const Inputs values = awkward_reals(real_type(type));
    const Shape shape{values[0].size() / (is_complex(type) ? 2 : 1)};
    std::vector<Operand> inputs;
    for (const Numbers& numbers : values) inputs.emplace_back(Placed{queue(), type, shape, numbers}.array());
    for_each_setting([&](const Queue& on) {
      Numbers all;
      for (const Op op : every_op()) {
        const bool uses_angles = op == Op::exp || op == Op::log || op == Op::tanh;
        if (reference::is_comparison(op) || op == Op::where ||
            (is_complex(type) && (uses_angles || !reference::takes_complex(op))))
          continue;
        const Placed output{on, type, shape};
        elementwise(on, op, std::span{inputs}.first(input_count(op)), output);
        for (const long double result : output.read()) all.push_back(std::isnan(result) ? 12345 : result);
      }
      EXPECT_EQ(hash_of(reference::to_bytes(real_type(type), all)), pinned) << name_of(type);
    });
  }
}

}  // namespace
}  // namespace troika::test
