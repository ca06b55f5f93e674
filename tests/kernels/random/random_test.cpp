// The reference against published answers and exact arithmetic, and every device against it, to the bit.
#include <fmt/format.h>

#include <cmath>
#include <random>

#include "reference/formats.hpp"
#include "reference/philox.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/instruction_sets.hpp"
#include "tests/support/large.hpp"
#include "tests/support/placed.hpp"

namespace troika::test {
namespace {

using enum Distribution;
using reference::Draw;
using reference::drawn;
using reference::PhiloxWords;

// From tests/kat_vectors of Random123, by Philox's authors.
TEST(Philox, GivesItsPublishedAnswers) {
  EXPECT_EQ(reference::philox({0, 0, 0, 0}, {0, 0}),
            (PhiloxWords{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  EXPECT_EQ(reference::philox({~0U, ~0U, ~0U, ~0U}, {~0U, ~0U}),
            (PhiloxWords{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
  EXPECT_EQ(reference::philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, {0xa4093822, 0x299f31d0}),
            (PhiloxWords{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
}

TEST(Philox, NormalsAreWithinSixRoundoffsOfExactArithmetic) {
  for (const Type type : {Type::f32, Type::f64}) {
    long double worst = 0;
    for (std::uint64_t i = 0; i < 100'000; ++i) {
      const long double exact = reference::exact_normal(type, 5, i);
      worst = std::max(worst, std::abs((drawn({normal, type, 5}, i) - exact) / exact));
    }
    EXPECT_LE(worst / reference::roundoff_of(type), 6) << name_of(type);
  }
}

class Random : public DeviceTest {
 protected:
  static void fill(const Queue& on, const Draw& draw, std::uint64_t offset, const Array& output) {
    const auto first = static_cast<double>(draw.first);
    const auto second = static_cast<double>(draw.second);
    switch (draw.distribution) {
      case bits: return random_bits(on, output, {draw.seed, offset});
      case integers:
        return random_integers(on, static_cast<std::int64_t>(draw.first),
                               static_cast<std::int64_t>(draw.second), output, {draw.seed, offset});
      case uniform: return random_uniform(on, output, {draw.seed, offset, first, second});
      case normal: return random_normal(on, output, {draw.seed, offset, first, second});
    }
  }

  static std::vector<std::byte> expected(const Draw& draw, std::uint64_t offset, std::int64_t count) {
    Numbers values(count);
    for (std::int64_t i = 0; i < count; ++i) values[i] = drawn(draw, offset + i);
    return reference::to_bytes(draw.type, values);
  }

  [[nodiscard]] bool lacks(Type type) const { return type == Type::f64 && !device().info().has_f64; }

  void expect_exact(const Draw& draw, std::uint64_t offset, const Shape& shape,
                    const Arrangement& arrangement = {}) const {
    if (lacks(draw.type)) return;
    const Placed output{queue(), draw.type, shape, arrangement};
    const std::vector<std::byte> bytes = expected(draw, offset, shape.size());
    for_each_instruction_set(queue(), [&] {
      output.poison();
      fill(queue(), draw, offset, output);
      const Placed::Contents contents = output.contents();
      EXPECT_TRUE(contents.bytes == bytes && contents.has_intact_guards) << fmt::format(
          "distribution {} of {} and {}, seed {}, offset {}: {}", static_cast<int>(draw.distribution),
          draw.first, draw.second, draw.seed, offset, to_string(output));
    });
  }

  template <typename T>
  std::vector<T> values_of(const Draw& draw, std::int64_t count) const {
    const Array output{device(), draw.type, {count}};
    fill(queue(), draw, 0, output);
    return queue().download<T>(output);
  }

  /// Pearson's test that `share_below(x)` is spread evenly over [0, 1), and independent of its neighbour.
  template <typename T>
  void expect_even_pairs(const Draw& draw, double (*share_below)(double)) const {
    if (lacks(draw.type)) return;
    constexpr int side = 16;
    constexpr int in_cell = 100;
    const std::vector<T> values = values_of<T>(draw, 2 * side * side * in_cell);
    const auto bin = [&](T value) {
      return static_cast<int>(share_below(static_cast<double>(value)) * side);
    };
    std::vector<int> counts(std::size_t{side} * side);
    for (std::size_t i = 0; i < values.size(); i += 2)
      ++counts.at(bin(values[i]) * side + bin(values[i + 1]));
    double squares = 0;
    for (const int count : counts) squares += (count - in_cell) * (count - in_cell);
    EXPECT_NEAR(squares / in_cell, 255, 4 * std::sqrt(2 * 255)) << name_of(draw.type);
  }
};
TROIKA_ON_EVERY_DEVICE(Random);

constexpr std::uint64_t seed = 0x299f31d0'a4093822;

/// Every way of making a piece, and every size of one.
const std::vector<Draw> draws{{bits, Type::u8, seed},
                              {bits, Type::i16, seed},
                              {bits, Type::u32, seed},
                              {bits, Type::i64, seed},
                              {integers, Type::i8, seed, -128, 100},
                              {integers, Type::u16, seed, 7, 65536},
                              {integers, Type::i32, seed, -3, 4},
                              {integers, Type::u32, seed, 0, 0x1p32L},
                              {integers, Type::i64, seed, -0x1p40L, 1 - 0x1p40L},
                              {integers, Type::u64, seed, 5, 0x1p32L + 6},
                              {integers, Type::i64, seed, INT64_MIN, INT64_MAX},
                              {uniform, Type::f32, seed, -0.1, 7},
                              {uniform, Type::f64, seed, -0.1, 7},
                              {normal, Type::f32, seed, 0.1, 3.3},
                              {normal, Type::f64, seed, 0.1, 3.3}};

// These never change: they are what the manual promises.
TEST_P(Random, StartsWithTheDocumentedValues) {
  EXPECT_EQ(values_of<std::uint32_t>({bits, Type::u32}, 4),
            (std::vector<std::uint32_t>{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  EXPECT_EQ(values_of<std::uint8_t>({bits, Type::u8}, 2), (std::vector<std::uint8_t>{0xd5, 0xe8}));
  EXPECT_EQ(values_of<int>({integers, Type::i32, 0, 0, 100}, 2), (std::vector{88, 60}));
  EXPECT_EQ(values_of<float>({uniform, Type::f32}, 2), (std::vector{0x6627e8p-24F, 0xe169c5p-24F}));
  EXPECT_EQ(values_of<float>({normal, Type::f32}, 2), (std::vector{0.9911377F, -0.9246626F}));
  if (lacks(Type::f64)) return;
  EXPECT_EQ(values_of<double>({normal, Type::f64}, 2),
            (std::vector{-0.39766753844418218, -0.3103954788017384}));
}

TEST_P(Random, GivesTheReferencesBitsInWholeBlocksAndTasks) {
  for (const Draw& draw : draws) expect_exact(draw, 0, {70'000 / size_of(draw.type)});
  expect_exact({normal, Type::f32, 1}, 0, {100'000});
  expect_exact({normal, Type::f64, 1}, 0, {50'000});
}

TEST_P(Random, StartsAndEndsAnywhereInAnyView) {
  std::mt19937_64 engine{1};
  const auto below = [&](std::uint64_t limit) { return static_cast<std::int64_t>(engine() % limit); };
  for (Draw draw : draws) {
    for (const std::int64_t count : {0, 1, 2, 17}) expect_exact(draw, below(40), {count}, {below(17)});
    expect_exact(draw, 3, {});
    expect_exact(draw, 3, {20'000 / size_of(draw.type)},
                 {3});  // The pieces are aligned, and the ends are not.
    draw.seed = engine();
    expect_exact(draw, engine() / 2, {below(5000)}, {below(17)});
    expect_exact(draw, below(99), {3, 5, 7}, {below(5), {below(3), 0, 1}, static_cast<int>(below(3)), 0b101});
  }
}

TEST_P(Random, CountsBlocksIn64Bits) {
  for (const Draw& draw : draws) {
    for (const int power : {32, 33, 34, 35, 36}) expect_exact(draw, (std::uint64_t{1} << power) - 21, {50});
    expect_exact(draw, UINT64_MAX - 49, {50});
  }
}

TEST_P(Random, NeverReachesTheHighEnd) {
  for (const float value : values_of<float>({uniform, Type::f32, 1, 1, 1 + 0x1p-23}, 99)) EXPECT_EQ(value, 1);
  expect_exact({uniform, Type::f32, 1, 0x1p24, 0x1p24 + 6}, 0, {99});
  expect_exact({uniform, Type::f64, 1, -1 - 0x1p-51, -1}, 0, {99});
  expect_exact({uniform, Type::f32, 1, -1, 0}, 0, {99});
}

TEST_P(Random, GivesNormalsAtTheEndsOfTheRadius) {
  constexpr std::uint64_t nearest = 99'850'914;    // Its word rounds to 2^32.
  constexpr std::uint64_t farthest = 194'575'008;  // Its word is below 60.
  EXPECT_EQ(drawn({normal, Type::f32}, nearest), 0);
  expect_exact({normal, Type::f32}, nearest, {2});
  EXPECT_GT(std::hypot(drawn({normal, Type::f32}, farthest), drawn({normal, Type::f32}, farthest + 1)), 6);
  expect_exact({normal, Type::f32}, farthest, {2});
}

TEST_P(Random, HasTheDistributionsThatItClaims) {
  const auto normal_share = [](double x) { return std::erfc((2 - x) / 3 / std::sqrt(2.0)) / 2; };
  expect_even_pairs<float>({normal, Type::f32, 7, 2, 3}, normal_share);
  expect_even_pairs<double>({normal, Type::f64, 7, 2, 3}, normal_share);
  expect_even_pairs<float>({uniform, Type::f32, 7, -1, 3}, [](double x) { return (x + 1) / 4; });
  expect_even_pairs<double>({uniform, Type::f64, 7}, [](double x) { return x; });
  expect_even_pairs<int>({integers, Type::i32, 7, -8, 40}, [](double x) { return (x + 8.5) / 48; });
  // A remainder would favour the lowest third of this range.
  expect_even_pairs<std::int64_t>({integers, Type::i64, 7, -0x3p61L, 0x3p61L},
                                  [](double x) { return x / 0x3p62 + 0.5; });
}

TEST_P(Random, RepeatsItselfInAGraph) {
  const Draw draw{normal, Type::f32, seed};
  const Placed output{queue(), draw.type, {30, 50}, {.rotation = 1}};
  const Graph graph{device(), [&](const Queue& recorder) { fill(recorder, draw, 9, output); }};
  for (int round = 0; round < 2; ++round) {
    output.poison();
    queue().replay(graph);
    EXPECT_TRUE(output.contents().bytes == expected(draw, 9, 1500));
  }
}

TEST_P(Random, FillsALargeArrayToItsEnd) {
  constexpr std::int64_t count = (std::int64_t{1} << 32) + 1001;
  if (const auto reason = why_not_large(device(), count)) GTEST_SKIP() << *reason;
  const Array output{device(), Type::u8, {count}};
  for (const Draw& draw : {Draw{bits, Type::u8, seed}, {integers, Type::u8, seed, 1, 200}}) {
    queue().fill(output.buffer(), 0xFF);
    fill(queue(), draw, 16, output);
    std::vector<std::byte> piece(2000);
    for (const std::int64_t first : {std::int64_t{0}, count / 2 - 1000, count - 2000}) {
      queue().download(output.buffer(), piece, first);
      EXPECT_TRUE(piece == expected(draw, 16 + first, 2000)) << first;
    }
  }
}

TEST_P(Random, RefusesWhatItCannotDo) {
  const auto call = [&](const Draw& draw, std::uint64_t offset = 0) {
    return [=, this] { fill(queue(), draw, offset, Array{device(), draw.type, {3}}); };
  };
  EXPECT_TRUE(throws(ErrorCode::unsupported, "random_bits: output is f32", call({bits, Type::f32})));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "an integer type", call({integers, Type::c32})));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "must be f32 or f64", call({uniform, Type::i32})));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "must be f32 or f64", call({normal, Type::f16})));
  EXPECT_TRUE(refuses("must be below high", call({integers, Type::i32, 0, 4, 4})));
  EXPECT_TRUE(refuses("i8 holds only -128 to 127", call({integers, Type::i8, 0, 0, 129})));
  EXPECT_TRUE(refuses("u64 holds only 0 to", call({integers, Type::u64, 0, -1, 5})));
  EXPECT_TRUE(refuses("in f32 it must be below high", call({uniform, Type::f32, 0, 1, 1 + 1e-9})));
  EXPECT_TRUE(refuses("high is 1e+39", call({uniform, Type::f32, 0, 0, 1e39})));
  EXPECT_TRUE(refuses("high - low is inf", call({uniform, Type::f32, 0, -3e38, 3e38})));
  EXPECT_TRUE(refuses("mean is nan", call({normal, Type::f32, 0, NAN})));
  EXPECT_TRUE(refuses("cannot be negative", call({normal, Type::f32, 0, 0, -1})));
  EXPECT_TRUE(refuses("end of the sequence", call({bits, Type::u8}, UINT64_MAX - 1)));
  const Array one{device(), Type::u8, {}};
  EXPECT_TRUE(refuses("cannot be written", [&] { random_bits(queue(), one.broadcast_to({2})); }));
  if (device().backend() != Backend::cpu) {
    EXPECT_TRUE(refuses("cpu:0", [&] { random_bits(queue(), Array{open_device("cpu"), Type::u8, {}}); }));
  }
}

}  // namespace
}  // namespace troika::test
