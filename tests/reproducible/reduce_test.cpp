#include "reference/reduce.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "reference/formats.hpp"
#include "tests/reproducible/fixture.hpp"

namespace troika::test {
namespace {

using enum Type;
using enum ReduceOp;

using Op = std::optional<ReduceOp>;
constexpr Op dot_product{};
const std::vector<Op> sums{sum, mean, variance, norm, dot_product};

struct Case {
  Shape shape;
  std::optional<int> axis{};
  Arrangement input{};
  Arrangement other{};
  Arrangement output{};
  Values values = Values::plain;
  int ddof = 0;
  bool conjugate = false;
};

Numbers values_of(Type type, std::int64_t count, std::uint64_t seed, Values kind = Values::plain) {
  if (is_integer(type))
    return reference::random_numbers(type, count, seed, 0,
                                     0.9 * static_cast<double>(reference::highest_of(type)));
  if (is_complex(type)) count *= 2;
  return real_type(type) == f64 ? as_numbers(make_values<double>(count, seed, kind))
                                : as_numbers(make_values<float>(count, seed, kind));
}

/// The stated results of values of `type`, which is that of the arithmetic.
Numbers stated(Type type, Op op, const Case& test, const Numbers& a, const Numbers& b) {
  return op ? reference::reduce_in_order(type, test.shape, a,
                                         {.op = *op, .axis = test.axis, .ddof = test.ddof})
            : reference::dot_in_order(type, test.shape, a, b,
                                      {.axis = test.axis, .conjugate = test.conjugate});
}

bool is_same(long double a, long double b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

/// One case's operands on a device. Any operation can be run on them.
class Trial {
 public:
  Trial(const Queue& queue, Type type, const Case& test)
      : Trial{queue, type, test, values_of(type, test.shape.size(), 1, test.values)} {}

  Trial(const Queue& queue, Type type, const Case& test, const Numbers& values)
      : queue_{queue},
        case_{test},
        a_{queue, type, test.shape, test.input},
        b_{queue, type, test.shape, test.other},
        a_values_{a_.write(values)},
        b_values_{b_.write(values_of(type, test.shape.size(), 2))} {}

  /// Runs `op` each time that `repeat` calls its argument, and holds every result to the stated bits.
  void expect_stated(Op op, const std::function<void(const std::function<void()>&)>& repeat,
                     std::optional<Type> output_type = {}) const {
    const Type type = a_.array().type();
    const Type result = output_type.value_or(reduce_type(type, op.value_or(sum)));
    const Type arithmetic = size_of(type) <= 2 && result != f64 ? f32 : is_integer(type) ? f64 : type;
    Numbers expected = stated(arithmetic, op, case_, a_values_, b_values_);
    for (long double& value : expected) value = reference::nearest(result, value);

    const Placed output{queue_, result, reduce_shape(case_.shape, case_.axis), case_.output};
    // Not the usual poison, so that a NaN is known to be a result.
    const Numbers unwritten(expected.size(), 12345);
    std::vector<Placed::Contents> runs;
    repeat([&] {
      output.write(unwritten);
      run(op, output);
      runs.push_back(output.contents());
    });
    for (const Placed::Contents& contents : runs) {
      const Numbers results = reference::to_numbers(result, contents.bytes);
      const auto [got, wanted] = std::ranges::mismatch(results, expected, is_same);
      SCOPED_TRACE(testing::Message()
                   << (op ? name_of(*op) : "dot") << ", axis " << testing::PrintToString(case_.axis)
                   << ", of " << to_string(a_) << " and " << to_string(b_) << " into " << to_string(output));
      ASSERT_TRUE(contents.has_intact_guards);
      ASSERT_TRUE(got == results.end())
          << "result " << got - results.begin() << " is " << *got << ", not " << *wanted;
    }
  }

  void run(Op op, const Array& output) const {
    if (!op)
      return dot(queue_, a_, b_, output,
                 {.axis = case_.axis, .conjugate = case_.conjugate, .reproducible = true});
    reduce(queue_, a_, output, {.op = *op, .axis = case_.axis, .ddof = case_.ddof, .reproducible = true});
  }

 private:
  Queue queue_;
  Case case_;
  Placed a_;
  Placed b_;
  Numbers a_values_;
  Numbers b_values_;
};

class ReproducibleReduce : public ReproducibleTest {
 protected:
  [[nodiscard]] std::vector<Type> available(std::vector<Type> types) const {
    std::erase_if(types, [&](Type type) { return real_type(type) == f64 && !device().info().has_f64; });
    return types;
  }

  void expect_stated(const Trial& trial, const std::vector<Op>& ops,
                     std::optional<Type> output_type = {}) const {
    const auto in_each_setting = [&](const auto& run) { for_each_setting([&](const Queue&) { run(); }); };
    for (const Op op : ops) trial.expect_stated(op, in_each_setting, output_type);
  }

  void expect_stated(const std::vector<Type>& types, const std::vector<Op>& ops,
                     const std::vector<Case>& cases) const {
    for (const Type type : available(types)) {
      for (const Case& test : cases) {
        expect_stated(Trial{queue(), type, test}, ops);
        if (HasFailure()) return;
      }
    }
  }
};

TEST(ReproducibleReduceOrder, IsAsStated) {
  // 2^24 absorbs a single 1, so each result tells which values met first.
  const auto sum_of = [](const Numbers& x) {
    return reference::reduce_in_order(f32, {x.size()}, x, {})[0] - 0x1p24L;
  };
  EXPECT_EQ(sum_of({0x1p24, 1, 1}), 0);
  EXPECT_EQ(sum_of({0x1p24, 0, 1, 1}), 2);
  EXPECT_EQ(sum_of({0x1p24, 1, 0, 1}), 0);
  EXPECT_EQ(sum_of({0x1p24, 0, 0, 0, 1, 0, 1}), 2);
}

TEST(ReproducibleReduceOrder, NeverChanges) {
  const auto hash = [](Type type, const std::vector<Op>& ops) {
    const Case test{.shape = {7, 1001}, .axis = 1, .ddof = 1};
    const Numbers a = values_of(type, test.shape.size(), 1);
    const Numbers b = values_of(type, test.shape.size(), 2);
    Numbers all;
    for (const Op op : ops) std::ranges::copy(stated(type, op, test, a, b), std::back_inserter(all));
    return hash_of(reference::to_bytes(type, all));
  };
  EXPECT_EQ(hash(f32, sums), 0x30E0BCD605C2DB48U);
  EXPECT_EQ(hash(f64, sums), 0xC6E36D112D195D95U);
  EXPECT_EQ(hash(c32, {sum, mean, dot_product}), 0x1004EEB7053B1F38U);
}

void expect_accurate(Type type, Op op, const Numbers& a) {
  const Case test{.shape = {a.size() / (is_complex(type) ? 2 : 1)}};
  const Numbers b = values_of(type, test.shape.size(), 2);
  const std::vector<reference::Sum> exact =
      op ? reference::reduce(type, test.shape, a, {.op = *op}) : reference::dot(type, test.shape, a, b, {});
  const double roundings = (std::log2(test.shape.size()) + (op == sum ? 4 : 6)) * (op == variance ? 4 : 1);
  const Numbers results = stated(type, op, test, a, b);
  for (std::size_t i = 0; i < results.size(); ++i) {
    EXPECT_LE(exact[i].error_of(results[i]), roundings * reference::roundoff_of(real_type(type)))
        << (op ? name_of(*op) : "dot") << " of " << a.size() << ' ' << name_of(type) << " from " << a[0];
  }
}

TEST(ReproducibleReduceOrder, KeepsTheBoundsOnErrors) {
  for (const std::int64_t count : {1, 2, 3, 100, 100'003}) {
    for (const Op op : {Op{sum}, Op{mean}, dot_product}) expect_accurate(c32, op, values_of(c32, count, 1));
    for (const Type type : {f32, f64}) {
      for (const Op op : sums) expect_accurate(type, op, reference::random_numbers(type, count, 1, 1, 2));
      const auto huge = static_cast<double>(reference::highest_of(type)) / 1024;
      for (const double size : {huge, 1 / huge}) {
        expect_accurate(type, norm, reference::random_numbers(type, count, 1, size / 2, size));
      }
      EXPECT_EQ(stated(type, variance, {.shape = {count}}, Numbers(count, huge), {})[0], 0);
      Numbers far = reference::random_numbers(type, count, 1, 1e6 - 1, 1e6 + 1);
      expect_accurate(type, variance, far);
      far[0] = 0;
      expect_accurate(type, variance, far);
      Numbers nearly_equal(count, 0x1p23);
      nearly_equal[0] += 1;
      expect_accurate(type, variance, nearly_equal);
    }
  }
}

TEST_P(ReproducibleReduce, TakesLengthsAroundEveryPowerOfTwo) {
  std::vector<Case> cases;
  for (int length = 2; length <= 1 << 17; length *= 2) {
    cases.push_back({.shape = {length - 1}});
    cases.push_back({.shape = {length}});
    cases.push_back({.shape = {length + 1}, .input = {.offset = length % 3}});
  }
  expect_stated({f32, f64}, {sum}, cases);
}

TEST_P(ReproducibleReduce, TakesRowsAndColumnsOfAnyShape) {
  std::vector<Case> cases{{.shape = {70'001}}};
  for (const Shape& shape : {Shape{3, 1100}, Shape{1100, 3}, Shape{70, 64}, Shape{33, 100}, Shape{300, 45},
                             Shape{17, 1061}, Shape{4200, 16}}) {
    for (const int axis : {0, 1}) cases.push_back({.shape = shape, .axis = axis});
  }
  expect_stated({f32, f64}, sums, cases);
}

TEST_P(ReproducibleReduce, TakesRandomViews) {
  std::mt19937 random{7};
  const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
  const auto arrangement = [&](int rank, bool is_read) {
    Arrangement view{.offset = below(5), .rotation = rank == 0 ? 0 : below(rank)};
    for (int axis = 0; axis < rank; ++axis) {
      view.gaps[axis] = below(4) == 0 ? 1 + below(3) : 0;
      view.flipped |= (below(4) == 0 ? 1U : 0U) << axis;
      view.broadcast |= (is_read && below(10) == 0 ? 1U : 0U) << axis;
    }
    return view;
  };
  std::vector<Case> cases;
  for (int i = 0; i < 40; ++i) {
    const int rank = 1 + below(3);
    std::vector<std::int64_t> extents(rank);
    for (std::int64_t& extent : extents) extent = 1 + below(below(3) == 0 ? 3 : 24);
    extents[below(rank)] *= 1 + below(16);
    const std::optional<int> axis = below(4) == 0 ? std::nullopt : std::optional{below(rank)};
    cases.push_back({Shape{std::span{extents}}, axis, arrangement(rank, true), arrangement(rank, true),
                     arrangement(axis ? rank - 1 : 0, false), Values::plain, below(2), below(2) == 0});
  }
  expect_stated({f32, f64}, sums, cases);
  cases.resize(12);
  expect_stated({c32, c64}, {sum, mean, dot_product}, cases);
}

TEST_P(ReproducibleReduce, TakesTinyAndSpecialValues) {
  std::vector<Case> cases;
  for (const Values values : {Values::tiny, Values::special}) {
    cases.push_back({.shape = {3000}, .values = values});
    for (const int axis : {0, 1}) cases.push_back({.shape = {37, 50}, .axis = axis, .values = values});
  }
  expect_stated({f32, f64}, sums, cases);
  expect_stated({f32}, {min, max, argmin, argmax}, cases);
}

TEST_P(ReproducibleReduce, TakesZerosAndValuesNearOverflow) {
  for (const Type type : available({f32, f64})) {
    const long double huge = reference::highest_of(type) / 4;
    for (const int length : {1, 5, 300}) {
      for (const Numbers& pair : {Numbers{-0.0, -0.0}, Numbers{-0.0, 0}, Numbers{0, -0.0},
                                  Numbers{huge, huge}, Numbers{huge, -huge}}) {
        Numbers values(length, pair[1]);
        values[0] = pair[0];
        const Trial trial{queue(), type, {.shape = {length}}, values};
        expect_stated(trial, sums);
        expect_stated(trial, {min, max, argmin, argmax});
      }
    }
  }
}

TEST_P(ReproducibleReduce, ConvertsOtherTypes) {
  if (is_imitated_gpu()) GTEST_SKIP() << "each conversion takes seconds to compile";
  const Case test{.shape = {20, 300}, .axis = 1};
  expect_stated({f16, bf16}, sums, {test});
  expect_stated(Trial{queue(), u8, test}, {mean, variance, norm}, f32);
  if (!device().info().has_f64) return;
  expect_stated(Trial{queue(), f64, test}, sums, f32);
  expect_stated({u8, i32, u64}, {mean, variance, norm}, {test});
}

TEST_P(ReproducibleReduce, AddsIntegersExactly) {
  const Array total{device(), i64, {}};
  reduce(queue(), queue().upload(std::vector<std::int64_t>{1LL << 60, 1, 2}), total, {.reproducible = true});
  EXPECT_EQ(queue().download<std::int64_t>(total)[0], (1LL << 60) + 3);
}

TEST_P(ReproducibleReduce, WritesIntoItsInput) {
  const Case test{.shape = {1000}};
  const Numbers values = values_of(f32, 1000, 1);
  for (const ReduceOp op : {variance, norm}) {
    const Placed input{queue(), f32, test.shape, values};
    reduce(queue(), input, input.array().sliced(0, 0, 1), {.op = op, .reproducible = true});
    EXPECT_EQ(input.read()[0], stated(f32, op, test, values, {})[0]);
  }
}

TEST_P(ReproducibleReduce, IgnoresTheHostsModes) {
  for (const Values values : {Values::plain, Values::tiny}) {
    const Trial trial{queue(), f32, {.shape = {3, 70'001}, .axis = 1, .values = values}};
    for (const Op op : sums) trial.expect_stated(op, for_each_host_mode);
    trial.expect_stated(max, for_each_host_mode);
  }
}

TEST_P(ReproducibleReduce, JoinsThePiecesOfLargeArrays) {
  const std::int64_t times = is_real_gpu() ? 4 : 1;
  expect_stated({f32}, {sum, variance},
                {{.shape = {times * 1'100'003}},
                 {.shape = {times * 70'001, 9}, .axis = 0},
                 {.shape = {times * times * 2100, 260}, .axis = 1}});
}

TROIKA_ON_EVERY_DEVICE(ReproducibleReduce);

}  // namespace
}  // namespace troika::test
