// Views, broadcasting, overlaps and refusals.
#include "reference/elementwise.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/instruction_sets.hpp"
#include "tests/support/large.hpp"
#include "tests/support/random_views.hpp"
#include "troika/copy.hpp"
#include "troika/random.hpp"
#include "troika/reduce.hpp"

namespace troika::test {
namespace {

using Floats = std::vector<float>;

class Elementwise : public DeviceTest {
 protected:
  Array floats(const Floats& values, const Shape& shape) const { return queue().upload(values, shape); }
  Floats read(const Array& array) const { return queue().download<float>(array); }
};
TROIKA_ON_EVERY_DEVICE(Elementwise);

TEST_P(Elementwise, EachFunctionIsItsOperation) {
  const Array x = floats({3, 4, 5}, {3});
  const Array y{device(), Type::f32, {3}};
  const std::initializer_list<std::pair<const char*, decltype(&add)>> of_two{
      {"add", add},
      {"subtract", subtract},
      {"multiply", multiply},
      {"divide", divide},
      {"minimum", minimum},
      {"maximum", maximum},
      {"hypot", hypot},
      {"equal", equal},
      {"not_equal", not_equal},
      {"less", less},
      {"less_equal", less_equal},
      {"greater", greater},
      {"greater_equal", greater_equal}};
  const std::initializer_list<std::pair<const char*, decltype(&conjugate)>> of_one{
      {"abs", abs},
      {"sqrt", sqrt},
      {"exp", exp},
      {"log", log},
      {"tanh", tanh},
      {"conjugate", conjugate},
      {"unit_phase", unit_phase}};
  const auto expect_result_of = [&](const char* name) {
    const Floats results = read(y);
    for (int i = 0; i < 3; ++i) {
      EXPECT_FLOAT_EQ(results[i],
                      static_cast<float>(reference::elementwise(parse_elementwise_op(name), 3.0L + i, 4, 5)))
          << name;
    }
  };
  for (const auto& [name, function] : of_two) {
    function(queue(), x, 4, y);
    expect_result_of(name);
  }
  for (const auto& [name, function] : of_one) {
    function(queue(), x, y);
    expect_result_of(name);
  }
  fma(queue(), x, 4, 5, y);
  expect_result_of("fma");
  where(queue(), x, 4, 5, y);
  expect_result_of("where");
}

TEST_P(Elementwise, TakesRandomViewsOfMixedTypes) {
  RandomViews random{1};
  for (int trial = 0; trial < 300; ++trial) {
    const int rank = trial % 20 == 0 ? max_rank : random.below(5);
    const Shape shape = random.shape(rank, 6000);
    const Type widest =
        random.one_of({Type::i16, Type::i64, Type::f32, Type::f32, Type::f64, Type::c32, Type::c64});
    std::vector<Placed> inputs;
    std::vector<std::vector<reference::Value>> values(3);
    std::string story;
    for (int i = 0; i < 3; ++i) {
      const Type type = random.one_of(
          {widest, widest, Type::u8, is_integer(widest) ? Type::i32 : Type::f16, real_type(widest)});
      Numbers numbers = reference::random_numbers(Type::u8, shape.size() * (is_complex(type) ? 2 : 1),
                                                  trial * 3 + i, 0, 99);
      numbers = inputs.emplace_back(queue(), type, shape, random.arrangement(rank, true)).write(numbers);
      for (auto part = numbers.begin(); part != numbers.end(); part += is_complex(type) ? 2 : 1) {
        values[i].emplace_back(part[0], is_complex(type) ? part[1] : 0);
      }
      story += to_string(inputs.back()) + '\n';
    }
    Numbers expected;
    for (std::int64_t i = 0; i < shape.size(); ++i) {
      const reference::Value exact = values[0][i] * values[1][i] + values[2][i];
      expected.push_back(exact.real());
      if (is_complex(widest)) expected.push_back(exact.imag());
    }
    const Placed output{queue(), widest, shape, random.arrangement(rank, false)};
    fma(queue(), inputs[0].array(), inputs[1].array(), inputs[2].array(), output);
    ASSERT_TRUE(output.read() == expected) << story << to_string(output);
  }
}

TEST_P(Elementwise, BroadcastsAsNumPyDoes) {
  const Array column = floats({10, 20}, {2, 1});
  const Array row = floats({1, 2, 3}, {3});
  const Array table{device(), Type::f32, broadcast_shape(column.shape(), row.shape())};
  add(queue(), column, row, table);
  EXPECT_EQ(read(table), (Floats{11, 12, 13, 21, 22, 23}));
  multiply(queue(), row, 2, table);
  EXPECT_EQ(read(table), (Floats{2, 4, 6, 2, 4, 6}));
  add(queue(), row, column.sliced(0, 0, 0), Array{device(), Type::f32, {0, 3}});

  EXPECT_EQ(broadcast_shape({5, 1, 0}, {4, 1}), (Shape{5, 4, 0}));
  EXPECT_TRUE(
      refuses("shapes (2,) and (4, 3) do not broadcast", [] { return broadcast_shape({2}, {4, 3}); }));
}

TEST_P(Elementwise, ReadsWhatTheOutputOverwrites) {
  constexpr int count = 100000;
  Floats start(count);
  for (int i = 0; i < count; ++i) start[i] = static_cast<float>(i + 2);
  const auto expect_after = [&](const auto& call, const auto& value_at) {
    const Array x = floats(start, {count});
    call(x);
    const Floats results = read(x);
    for (int i = 0; i < count; ++i) ASSERT_EQ(results[i], value_at(i)) << i;
  };
  expect_after([&](const Array& x) { add(queue(), x, x, x); }, [](int i) { return 2 * i + 4; });
  expect_after([&](const Array& x) { add(queue(), x, x.flipped(0), x); }, [](int) { return count + 3; });
  expect_after([&](const Array& x) { subtract(queue(), x, x.selected(0, 0), x); }, [](int i) { return i; });
  expect_after(
      [&](const Array& x) {
        subtract(queue(), x.sliced(0, 1, count), x.sliced(0, 0, count - 1), x.sliced(0, 1, count));
      },
      [](int i) { return i == 0 ? 2 : 1; });
}

TEST_P(Elementwise, WorksOnThePartsOfComplexValues) {
  using Complexes = std::vector<std::complex<float>>;
  const Array z = queue().upload(Complexes{{3, 4}, {5, 12}, {8, 15}}).flipped(0);
  EXPECT_EQ(read(z.imag()), (Floats{15, 12, 4}));
  abs(queue(), z, z.real());
  EXPECT_EQ(queue().download<std::complex<float>>(z), (Complexes{{17, 15}, {13, 12}, {5, 4}}));
  EXPECT_TRUE(refuses("Array::imag: the array is f32", [&] { return z.real().imag(); }));
}

TEST_P(Elementwise, NeedsNoMemoryAndDoesNotWait) {
  const Array x = floats({3, 4, 0, 0}, {2, 2});
  const Array bytes{device(), Type::u8, {2, 2}};
  const Array norm{device(), Type::f32, {}};
  queue().replay(Graph{device(), [&](const Queue& recorder) {
                         reduce(recorder, x, norm, {.op = ReduceOp::norm});
                         divide(recorder, x, norm, x);
                       }});
  EXPECT_EQ(read(x), (Floats{0.6F, 0.8F, 0, 0}));
  EXPECT_EQ(workspace_of([&] {
              fma(queue(), x.transposed(), x.selected(0, 0), norm, bytes);
              add(queue(), x, bytes, x);
            }),
            0);
}

TEST_P(Elementwise, RefusesInWords) {
  const Array x{device(), Type::f32, {2, 3}};
  const Array z{device(), Type::c32, {2, 3}};
  const auto unsupported = [](std::string_view words, const auto& call) {
    return throws(ErrorCode::unsupported, words, call);
  };
  EXPECT_TRUE(refuses("add: b has shape (3, 2), which does not broadcast to the output's shape (2, 3)",
                      [&] { add(queue(), x, x.transposed(), x); }));
  EXPECT_TRUE(
      refuses("where: condition has shape (2, 3)", [&] { where(queue(), x, 1, 2, x.selected(0, 0)); }));
  EXPECT_TRUE(refuses("exp: output cannot be written", [&] { exp(queue(), x, x.broadcast_to({2, 2, 3})); }));
  EXPECT_TRUE(
      refuses("multiply: the result is complex", [&] { multiply(queue(), x, std::complex{0.0, 1.0}, x); }));
  EXPECT_TRUE(refuses("fma: it takes 3 input(s), but got 2",
                      [&] { elementwise(queue(), ElementwiseOp::fma, {x, x}, x); }));
  EXPECT_TRUE(refuses("99 is no ElementwiseOp", [&] { elementwise(queue(), ElementwiseOp{99}, {x}, x); }));
  EXPECT_TRUE(
      refuses("no operation 'plus'; choose from add, subtract", [] { return parse_elementwise_op("plus"); }));
  EXPECT_TRUE(unsupported("less: an input is complex", [&] { less(queue(), z, 0, x); }));
  EXPECT_TRUE(unsupported("equal: output is complex", [&] { equal(queue(), z, z, z); }));
  EXPECT_TRUE(unsupported("maximum: output is complex", [&] { maximum(queue(), x, x, z); }));
  EXPECT_TRUE(unsupported("where: condition is complex", [&] { where(queue(), z, x, x, x); }));
  if (device().backend() == Backend::cpu) return;
  EXPECT_TRUE(refuses("abs: a is on another device",
                      [&] { abs(queue(), Array{open_device("cpu"), Type::f32, {}}, x); }));
}

TEST_P(Elementwise, LargeOutputsGoPastTheCache) {
  const std::int64_t count =
      static_cast<std::int64_t>(std::min<std::size_t>(device().info().cache_bytes, 1 << 28) / 7) + 1001;
  const Array pixels{device(), Type::u8, {count}};
  random_bits(queue(), pixels);
  const std::vector<std::uint8_t> values = queue().download<std::uint8_t>(pixels);
  const Array output{device(), Type::f32, {count + 1}};
  for_each_instruction_set(queue(), [&] {
    for (const int offset : {0, 1}) {
      queue().fill(output.buffer(), 0xFF);
      add(queue(), pixels, 0.5, output.sliced(0, offset, offset + count));
      const Floats results = read(output);
      EXPECT_TRUE(std::isnan(results[offset == 0 ? count : 0]));
      EXPECT_TRUE(std::equal(values.begin(), values.end(), results.begin() + offset,
                             [](float value, float result) { return value + 0.5F == result; }));
    }
  });
}

TEST_P(Elementwise, LargerThan32BitsCanCount) {
  constexpr std::int64_t rows = (1 << 16) + 3;
  constexpr std::int64_t columns = 1 << 16;
  if (const auto why = why_not_large(device(), rows * columns)) GTEST_SKIP() << *why;
  const Array x{device(), Type::u8, {rows, columns}};
  const Array column{device(), Type::u8, {rows, 1}};
  const Array total{device(), Type::u64, {}};
  fill(queue(), 1, column);
  fill(queue(), 7, column.selected(0, rows - 1));
  add(queue(), column, 1, x);
  multiply(queue(), x, x, x);
  reduce(queue(), x, total);
  EXPECT_EQ(queue().download<std::uint64_t>(total)[0], (4 * (rows - 1) + 64) * columns);
}

}  // namespace
}  // namespace troika::test
