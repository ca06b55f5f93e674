// What reductions mean: NumPy's values and types, NaN, ties, integers and accuracy.
#include <algorithm>
#include <cmath>

#include "reference/formats.hpp"
#include "reference/reduce.hpp"
#include "tests/kernels/reduce/fixture.hpp"
#include "tests/support/instruction_sets.hpp"
#include "troika/copy.hpp"

namespace troika::test::reduction {
namespace {

using enum ReduceOp;

constexpr long double inf = INFINITY;
constexpr long double nan = NAN;

const std::vector<Type> floating_types{Type::f32, Type::f64, Type::f16, Type::bf16};

/// Calls edit(values, first, stride) for lines of `count` values that lie as a whole array, as rows and as
/// columns.
template <typename Edit>
std::vector<Case> in_every_direction(int count, const Edit& edit, int lines = 4) {
  const auto each = [=](int last, int distance, int stride) {
    return [=](Numbers& values) {
      for (int line = 0; line <= last; ++line) edit(values, line * distance, stride);
    };
  };
  return {{.shape = {count}, .input = {.offset = 1}, .edit = each(0, 0, 1)},
          {.shape = {lines, count}, .axis = 1, .edit = each(lines - 1, count, 1)},
          {.shape = {count, lines}, .axis = 0, .edit = each(lines - 1, 1, lines)}};
}

/// The same, with these values at these places in each line.
std::vector<Case> with_values(int count, const std::vector<std::pair<int, long double>>& placed) {
  return in_every_direction(count, [=](Numbers& values, int first, int stride) {
    for (const auto& [at, value] : placed) values[first + at * stride] = value;
  });
}

/// The same, with each value changed to map(its distance above 1, its index in the line).
template <typename Map>
std::vector<Case> mapped(int count, const Map& map, int lines = 4) {
  const auto edit = [=](Numbers& values, int first, int stride) {
    for (int i = 0; i < count; ++i) {
      long double& value = values[first + i * stride];
      value = map(std::abs(value) - 1, i);
    }
  };
  return in_every_direction(count, edit, lines);
}

/// Evenly spread, with a standard deviation of 1.
long double around_a_million(long double fraction, int /*index*/) {
  return 1e6L + (fraction - 0.5L) * 3.4641L;
}

void expect_near(const std::vector<reference::Sum>& sums, const std::vector<double>& numpy) {
  ASSERT_EQ(sums.size(), numpy.size());
  for (std::size_t i = 0; i < sums.size(); ++i)
    EXPECT_NEAR(static_cast<double>(sums[i].value), numpy[i], 1e-8) << i;
}

TEST(ReduceReference, GivesNumPysValues) {
  const Numbers digits{3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8};
  const auto of = [&](const ReduceOptions& options) {
    return reference::reduce(Type::f64, {2, 3, 2}, digits, options);
  };
  expect_near(of({sum, 1}), {12, 11, 12, 17});
  expect_near(of({min, 0}), {2, 1, 4, 1, 5, 8});
  expect_near(of({max, -1}), {3, 4, 9, 6, 5, 8});
  expect_near(of({mean}), {4.33333333});
  expect_near(of({variance, 1}), {0.66666667, 14.22222222, 2, 4.22222222});
  expect_near(of({variance, {}, 1}), {6.42424242});
  expect_near(of({argmin}), {1});
  expect_near(of({argmax, 1}), {2, 2, 1, 2});
  expect_near(of({norm, 1}), {7.07106781, 9.11043358, 7.34846923, 10.44030651});
  const Numbers reversed(digits.rbegin(), digits.rend());
  expect_near(reference::dot(Type::i32, {3, 4}, digits, reversed, {1}), {46, 96, 46});
  expect_near(reference::dot(Type::c64, {6}, digits, reversed, {}), {0, 220});
  expect_near(reference::dot(Type::c64, {2, 3}, digits, reversed, {1, true}), {94, -20, 94, -20});
}

// These checks serve the tests of convolve too.
TEST(ReduceReference, CatchesAWrongResultAndAStrayWrite) {
  const Queue queue{open_device("cpu")};
  for (const Kind& kind :
       {Kind{Type::f32, variance}, {Type::bf16, mean}, {Type::u8, sum}, {Type::c64, dot_product}}) {
    const Trial trial{queue, kind, {.shape = {9, 30}, .axis = 0, .output = {.gaps = {1}}}};
    const Array& output = trial.output();
    const auto verdict_after_writing = [&](std::int64_t element) {
      EXPECT_TRUE(trial.check());
      const std::size_t size = size_of(output.type());
      queue.fill(output.buffer(), 0x44, (output.offset() + element) * size, size);
      return std::string{trial.judge().message()};
    };
    EXPECT_NE(verdict_after_writing(58).find("wrong, from [29]"), std::string::npos);
    for (const int element : {-1, 1, 59}) {
      EXPECT_NE(verdict_after_writing(element).find("memory outside"), std::string::npos) << element;
    }
    trial.output().poison();
    EXPECT_FALSE(trial.judge());
  }
}

TEST(ReduceNames, GiveNumPysTypesAndShapes) {
  for (const Type type : floating_types) {
    for (const ReduceOp op : {sum, min, max, mean, variance, norm}) EXPECT_EQ(reduce_type(type, op), type);
  }
  for (const Type type : {Type::u8, Type::i32, Type::i64}) {
    EXPECT_EQ(reduce_type(type, sum), type == Type::u8 ? Type::u64 : Type::i64);
    EXPECT_EQ(dot_type(type), reduce_type(type, sum));
    for (const ReduceOp op : {min, max}) EXPECT_EQ(reduce_type(type, op), type);
    for (const ReduceOp op : {mean, variance, norm}) EXPECT_EQ(reduce_type(type, op), Type::f64);
  }
  for (const ReduceOp op : {argmin, argmax}) EXPECT_EQ(reduce_type(Type::f16, op), Type::i64);
  EXPECT_EQ(reduce_type(Type::c32, mean), Type::c32);
  EXPECT_EQ(dot_type(Type::c64), Type::c64);
  EXPECT_EQ(reduce_shape({2, 3, 4}, -2), (Shape{2, 4}));
  EXPECT_EQ(reduce_shape({2, 3, 4}, {}), Shape{});
}

TEST(ReduceNames, AreParsedAsTheyAreSpelt) {
  EXPECT_EQ(name_of(variance), "variance");
  for (const ReduceOp op : {sum, min, max, mean, variance, argmin, argmax, norm}) {
    EXPECT_EQ(parse_reduce_op(name_of(op)), op);
  }
}

class ReduceValues : public ReduceTest {};
TROIKA_ON_EVERY_DEVICE(ReduceValues);

TEST_P(ReduceValues, LetsTheFirstNanWin) {
  for (const auto& [values, index] : {std::pair{Numbers{9, nan, 1}, 1.0L},
                                      {{nan, 9, 1}, 0},
                                      {{9, 1, nan}, 2},
                                      {{nan, nan}, 0},
                                      {{inf, -inf, nan}, 2}}) {
    for (const Kind& kind : kinds(floating_types)) {
      expect_result(kind, row_of(values), {kind.op == argmin || kind.op == argmax ? index : nan});
    }
  }
  expect_right(kinds(floating_types),
               with_values(600, {{3, inf}, {4, -inf}, {258, nan}, {257, -nan}, {513, nan}}));
}

TEST_P(ReduceValues, TakesInfinities) {
  for (const Type type : floating_types) {
    expect_result({type, min}, row_of({inf}), {inf});
    expect_result({type, argmin}, row_of({inf}), {0});
    expect_result({type, max}, row_of({-inf}), {-inf});
    expect_result({type, argmax}, row_of({-inf}), {0});
    expect_result({type, max}, row_of({-3, -2}), {-2});
    expect_result({type, sum}, row_of({inf, 1}), {inf});
    expect_result({type, norm}, row_of({inf, 1, -inf}), {inf});
  }
  const std::vector<Kind> all = kinds({Type::f32, Type::f64});
  expect_right(all, with_values(300, {{7, inf}}));
  expect_right(all, with_values(300, {{7, inf}, {263, -inf}}));
  for (const long double value : {inf, -inf})
    expect_right(all, mapped(70, [=](long double, int) { return value; }));
}

TEST_P(ReduceValues, FindsAnExtremeOrNanWhereverItIs) {
  const std::vector<Kind> all = kinds({Type::f32});
  for (const int count : {37, 1003}) {
    for (const int at : {0, 2, 3, count / 2, count - 18, count - 1}) {
      expect_right({{Type::f32, min}, {Type::f32, argmin}}, with_values(count, {{at, -5}}));
      expect_right({{Type::f32, max}, {Type::f32, argmax}}, with_values(count, {{at, 5}}));
      if (count < 100 || at > count - 20)
        expect_right(all, with_values(count, {{at, at % 2 == 0 ? nan : -nan}}));
    }
  }
}

TEST_P(ReduceValues, FindsTheFirstExtremeOrNanOfALargeArray) {
  for (const int count : {5003, 300'007}) {
    const Array input = Placed{queue(), Type::f32, {count}, Numbers(count, 1), {.offset = 1}};
    const auto set = [&](int at, float value) {
      for (const int place : {at, (at + count) / 2, count - 1})
        queue().upload(std::array{value}, input.selected(0, place));
    };
    for_each_instruction_set(queue(), [&] {
      for (const int at : {0, 2, 3, count / 3, count / 2, count - 18, count - 2, count - 1}) {
        SCOPED_TRACE(std::to_string(at) + " of " + std::to_string(count));
        set(at, -5);
        EXPECT_EQ(reduced(input, min)[0], -5);
        EXPECT_EQ(reduced(input, argmin)[0], at);
        set(at, 5);
        EXPECT_EQ(reduced(input, max)[0], 5);
        EXPECT_EQ(reduced(input, argmax)[0], at);
        set(at, at % 2 == 0 ? NAN : -NAN);
        for (const ReduceOp op : {sum, min, max, variance, norm})
          EXPECT_TRUE(std::isnan(reduced(input, op)[0]));
        for (const ReduceOp op : {argmin, argmax}) EXPECT_EQ(reduced(input, op)[0], at);
        set(at, 1);
      }
    });
  }
}

// The first in the view's own order, which need not be the first in memory.
TEST_P(ReduceValues, GivesTiesToTheFirstIndex) {
  const auto few_values = [](Numbers& values) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = i % 47 == 29 ? 3 : i % 43 == 17 ? 1 : 2;
  };
  std::vector<Case> cases;
  for (const Arrangement& view : {Arrangement{}, {.rotation = 1}, {.flipped = 3}, {.broadcast = 1}}) {
    for (const std::optional<int> axis : {std::optional<int>{}, {0}, {1}}) {
      cases.push_back({.shape = {50, 100}, .axis = axis, .input = view, .edit = few_values});
    }
  }
  expect_right({{Type::f32, argmin},
                {Type::f32, argmax},
                {Type::f16, argmax},
                {Type::u8, argmax},
                {Type::i64, argmin}},
               cases);
  for (const Type type : floating_types) {
    expect_result({type, argmin}, row_of({1, 0.0L, -0.0L}), {1});
    expect_result({type, argmax}, row_of({-1, -0.0L, 0.0L}), {1});
  }
}

TEST_P(ReduceValues, AddsIntegersIn64Bits) {
  expect_result({Type::u8, sum}, row_of(Numbers(300, 1)), {300});
  expect_result({Type::u8, sum}, row_of(Numbers(5000, 255)), {1'275'000});
  expect_result({Type::i32, sum}, row_of({2147483647, 1}), {2147483648});
  expect_result({Type::i32, mean}, row_of({2147483647, 2147483645}), {2147483646});
  expect_result({Type::i64, sum}, row_of({0x1p53L, 1, -2, 4}), {0x1p53L + 3});
  expect_result({Type::i64, sum}, row_of({0x1p63L - 1, 1}), {-0x1p63L});
  expect_result({Type::i64, mean}, row_of({0x1p62L, 0x1p62L, 0x1p62L, 0x1p62L}), {0x1p62L});
}

TEST_P(ReduceValues, ComparesIntegersExactlyAtTheEndsOfTheirRange) {
  for (const Type type : {Type::u8, Type::i32, Type::i64, Type::u64}) {
    const long double lowest = reference::lowest_of(type);
    const long double highest = reference::highest_of(type);
    expect_right(kinds({type}), {row_of({lowest}), row_of({highest, highest})});
    expect_right({{type, min}, {type, max}, {type, argmin}, {type, argmax}},
                 {row_of({highest - 1, highest, highest - 2}), row_of({lowest + 1, lowest + 2, lowest})});
  }
}

TEST_P(ReduceValues, AddsHalvesInF32) {
  expect_result({Type::f16, sum}, row_of(Numbers(5000, 1)), {5000});
  expect_result({Type::bf16, sum}, row_of(Numbers(1024, 1)), {1024});
  expect_result({Type::f16, sum}, row_of({60000, 60000, -60000}), {60000});
  expect_result({Type::f16, sum}, row_of({60000, 60000}), {inf});
  expect_result({Type::f16, sum, true}, row_of({60000, 60000}), {120000});
  expect_result({Type::f16, mean}, row_of({60000, 60000}), {60000});
  expect_result({Type::f16, sum}, row_of({0x1p-24L, 0x1p-23L}), {0x3p-24L});
  expect_result({Type::f32, sum}, row_of({0x1p-149L, 0x1p-148L}), {0x3p-149L});
}

TEST_P(ReduceValues, GivesAnyRealFloatingResultAsF32) {
  std::vector<Kind> narrowed{{Type::f32, sum, true},
                             {Type::f16, max, true},
                             {Type::f64, min, true},
                             {Type::f64, sum, true},
                             {Type::f64, dot_product, true}};
  for (const Type type : {Type::f64, Type::u8, Type::i32, Type::i64}) {
    for (const ReduceOp op : {mean, variance, norm}) narrowed.push_back({type, op, true});
  }
  // Small enough that a variance fits.
  const auto shrink = [](Numbers& values) {
    for (long double& value : values) value = std::fmod(value, 1e15L);
  };
  expect_right(narrowed, {{.shape = {1031}, .edit = shrink},
                          {.shape = {19, 36}, .axis = 0, .edit = shrink},
                          {.shape = {19, 36}, .axis = 1, .edit = shrink}});
}

TEST_P(ReduceValues, TakesDdofAndConjugate) {
  for (const int ddof : {1, 2, 3, 4}) {
    expect_right({{Type::f32, variance}, {Type::f64, variance}, {Type::f32, mean}},
                 {{.shape = {3}, .ddof = ddof},
                  {.shape = {1}, .ddof = ddof},
                  {.shape = {9, 8}, .axis = 0, .ddof = ddof}});
  }
  expect_right({{Type::c32, dot_product}, {Type::c64, dot_product}, {Type::f32, dot_product}},
               {{.shape = {1031}, .conjugate = true},
                {.shape = {19, 36}, .axis = 0, .conjugate = true},
                {.shape = {19, 36}, .axis = 1, .conjugate = true}});
}

TEST_P(ReduceValues, GivesZeroOrNanForNothing) {
  for (const Kind& kind : kinds({Type::f32, Type::i32, Type::c32})) {
    const bool has_answer = kind.op != mean && kind.op != variance;
    const Numbers nothing(is_complex(kind.type) ? 2 : 1, has_answer ? 0 : nan);
    if (!kind.selects()) {
      expect_result(kind, {{0}}, nothing);
      expect_right({kind}, {{{3, 0}, 1}, {{0, 3}, 0}, {{2, 0, 3}}});
    }
    expect_result(kind, {{0, 3}, 1}, {});
  }
}

TEST_P(ReduceValues, KeepsAVarianceWhoseMeanIsAMillion) {
  const std::vector<Kind> variances{{Type::f32, variance}, {Type::f64, variance}};
  for (const int count : {2, 5, 64, 3001}) expect_right(variances, mapped(count, around_a_million));
  expect_right(variances, mapped(3001, [](long double, int) { return 1e6L + 0.0625L; }));
  // Neither the first value nor the last is a safe origin.
  for (const int outlier : {0, 3000}) {
    expect_right(variances, mapped(3001, [=](long double x, int i) {
                   return i == outlier ? 0 : around_a_million(x, i);
                 }));
  }
  expect_right(variances, mapped(3001, [](long double x, int i) { return around_a_million(x, i) + i; }));
  expect_right({{Type::i32, variance}, {Type::i64, variance}},
               mapped(3001, [](long double, int i) { return 2e9L + i * i % 5; }));
}

TEST_P(ReduceValues, KeepsTheVarianceOfALargeArray) {
  expect_right({{Type::f32, variance}}, mapped(500'003, around_a_million, 2));
  expect_right({{Type::f32, variance}},
               mapped(200'003, [](long double x, int i) { return i == 0 ? 0 : around_a_million(x, i); }, 2));
}

TEST_P(ReduceValues, FindsANormWhoseSquaresOverflowOrUnderflow) {
  for (const Kind& kind : {Kind{Type::f32, norm}, {Type::f64, norm}, {Type::bf16, norm, true}}) {
    const long double huge = reference::highest_of(kind.type) / 256;
    const long double tiny = reference::least_normal_of(kind.type);
    // The squares of the second fit, but not their sum. The last is subnormal.
    for (const long double scale : {huge, std::sqrt(huge), std::sqrt(tiny) / 1024, tiny, tiny / 8}) {
      expect_right({kind},
                   mapped(700, [=](long double x, int i) { return (i % 2 == 0 ? 1 + x : -1 - x) * scale; }));
    }
    expect_right({kind},
                 mapped(700, [=](long double x, int i) { return (1 + x) * (i == 333 ? huge : tiny); }));
    expect_right({kind}, mapped(700, [=](long double, int i) { return i == 333 ? tiny : 0; }));
    // Every magnitude, rising and falling, so that there are values on both sides of any threshold.
    for (int top = std::ilogb(huge); top > std::ilogb(tiny); top -= std::ilogb(huge) / 13) {
      expect_right({kind}, mapped(24, [=](long double x, int i) {
                     return std::ldexp(1 + x, top - std::abs(i - 12));
                   }));
    }
    expect_right({kind}, {row_of({180 * huge, -180 * huge})});
    expect_result(kind, row_of({0, 0, 0}), {0});
  }
  expect_right({{Type::f16, norm}}, {row_of({30000, 40000}), row_of({0x3p-24L, 0x4p-24L})});
  EXPECT_EQ(reduced(Placed{queue(), Type::f32, {2}, Numbers{3e38L, 3e38L}}, norm)[0], inf);
}

TEST_P(ReduceValues, FindsTheNormOfALargeArrayOfAnyScale) {
  for (const long double scale : {1e35L, 1e-35L}) {
    expect_right(
        {{Type::f32, norm}},
        mapped(150'001, [=](long double x, int i) { return i % 50'000 < 20'000 ? x * scale : 0; }, 2));
  }
}

TEST_P(ReduceValues, DoesNotStallOrDriftInALargeSumAlongAnyAxis) {
  constexpr int count = (1 << 24) + 2;
  const Array input{device(), Type::f32, {count}};
  const auto expect_log_error = [&](const Array& view, Op op, std::optional<int> axis) {
    const std::int64_t terms = axis ? view.shape()[*axis] : view.size();
    const long double exact = 0.1F * (op == mean ? 1.0L
                                      : op       ? terms
                                                 : terms * static_cast<long double>(0.1F));
    const Numbers results = reduced(view, op, axis);
    const auto [least, greatest] = std::ranges::minmax(results);
    EXPECT_LE(std::max(exact - least, greatest - exact) / exact,
              allowance_of({Type::f32, op}, terms).of_magnitude)
        << to_string(Kind{Type::f32, op}) << " " << to_string(view.shape()) << " axis " << axis.value_or(-1);
  };
  fill(queue(), 1, input);
  for_each_instruction_set(queue(), [&] { EXPECT_EQ(reduced(input, sum)[0], 16777218); });
  // Equal terms round the same way at each step of a chain, so they show its length.
  fill(queue(), 0.1F, input);
  for_each_instruction_set(queue(), [&] {
    for (const Op op : {Op{sum}, Op{mean}, dot_product}) expect_log_error(input, op, {});
    for (const int rows : {4, 512, 8192, 1 << 20}) {
      const Array matrix = input.sliced(0, 0, 1 << 22).reshaped({rows, (1 << 22) / rows});
      for (const int axis : {0, 1}) {
        if (matrix.shape()[axis] > 4) expect_log_error(matrix, sum, axis);
      }
      expect_log_error(matrix.sliced(1, 0, matrix.shape()[1] - 1), sum, {});
    }
    expect_log_error(input.sliced(0, 0, count, 3), sum, {});
  });
}

}  // namespace
}  // namespace troika::test::reduction
