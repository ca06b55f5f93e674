#include "troika/reduce.hpp"

#include <cmath>
#include <random>

#include "reference/random.hpp"
#include "reference/reduce.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/guarded.hpp"
#include "tests/support/instruction_sets.hpp"
#include "tests/support/large.hpp"
#include "troika/copy.hpp"

namespace troika::test {
namespace {

using Floats = std::vector<float>;

constexpr ReduceOp all_ops[] = {ReduceOp::sum, ReduceOp::min, ReduceOp::max};

/// Relative to the sum of magnitudes.
double sum_bound(std::size_t count) { return (std::log2(static_cast<double>(count)) + 4) * 0x1p-24; }

class Reduce : public DeviceTest {
 protected:
  float reduced(const Array& input, ReduceOp op) const {
    const Guarded output{queue(), Type::f32, {}, {.offset = 1}};
    reduce(queue(), input, output, {.op = op});
    return output.read<float>()[0];
  }

  float reduced(const Floats& values, ReduceOp op) const { return reduced(guarded(values), op); }

  /// One row, which takes one transfer however long it is.
  Array guarded(const Floats& values, int offset = 0) const {
    return Guarded{queue(), values, {1, values.size()}, {.offset = offset}}.array().selected(0, 0);
  }

  /// `input` holds `values`, in any order.
  void expect_accurate(const Array& input, const Floats& values) const {
    for (const ReduceOp op : all_ops) {
      EXPECT_LE(reference::reduce(values, op).error_of(reduced(input, op)), sum_bound(values.size()))
          << "op " << static_cast<int>(op) << " of " << values.size() << " values at offset "
          << input.offset();
    }
  }
};

TEST_P(Reduce, IsAccurateAtEverySizeAndOffsetInEveryInstructionSet) {
  for_each_instruction_set(queue(), [&] {
    std::mt19937 random{1};
    for (int power = 1; power <= 18; ++power) {
      const int size = 1 << power;
      for (const int count : {size - 1, size, size + 1, size + static_cast<int>(random() % size)}) {
        // Values of one sign, so that errors cannot cancel and 0 is neither the least nor the greatest.
        const float low = random() % 2 == 0 ? 1 : -2;
        const Floats values = reference::random_floats(count, count, low, low + 1);
        expect_accurate(guarded(values, static_cast<int>(random() % 5)), values);
      }
    }
  });
}

TEST_P(Reduce, CountsEveryElementOnce) {
  const Array ones = guarded(Floats(3'000'000, 1));
  std::mt19937 random{2};
  for (int round = 0; round < 60; ++round) {
    const int begin = round % 19;
    const int count = static_cast<int>(random() % (2'900'000 >> round % 12));
    EXPECT_EQ(reduced(ones.sliced(0, begin, begin + count), ReduceOp::sum), count) << "from " << begin;
  }
}

TEST_P(Reduce, FindsAnExtremeOrNanWhereverItIs) {
  for_each_instruction_set(queue(), [&] {
    for (const int count : {37, 5003, 300'007}) {
      const Array input = guarded(Floats(count, 1), 1);
      for (const int at : {0, 2, 3, count / 3, count / 2, count - 18, count - 2, count - 1}) {
        SCOPED_TRACE(std::to_string(at) + " of " + std::to_string(count));
        fill(queue(), -5, input.selected(0, at));
        EXPECT_EQ(reduced(input, ReduceOp::min), -5);
        fill(queue(), 5, input.selected(0, at));
        EXPECT_EQ(reduced(input, ReduceOp::max), 5);
        fill(queue(), at % 2 == 0 ? NAN : -NAN, input.selected(0, at));
        for (const ReduceOp op : all_ops) EXPECT_TRUE(std::isnan(reduced(input, op)));
        fill(queue(), 1, input.selected(0, at));
      }
    }
  });
}

TEST_P(Reduce, LetsNanWin) {
  for (const Floats& values : {Floats{9, NAN, 1}, Floats{NAN, 9, 1}, Floats{9, 1, NAN}, Floats{NAN, NAN}}) {
    for (const ReduceOp op : all_ops) EXPECT_TRUE(std::isnan(reduced(values, op)));
  }
}

TEST_P(Reduce, TakesInfinities) {
  EXPECT_EQ(reduced(Floats{INFINITY}, ReduceOp::min), INFINITY);
  EXPECT_EQ(reduced(Floats{-INFINITY}, ReduceOp::max), -INFINITY);
  EXPECT_EQ(reduced(Floats{-3, -2}, ReduceOp::max), -2);
  EXPECT_EQ(reduced(Floats{INFINITY, 1}, ReduceOp::sum), INFINITY);
  Floats both(100'000, 1);
  both[7] = INFINITY;
  expect_accurate(guarded(both), both);
  both[263] = -INFINITY;
  expect_accurate(guarded(both), both);
}

TEST_P(Reduce, DoesNotStallOrDrift) {
  constexpr int count = (1 << 24) + 2;
  const Array input{device(), Type::f32, {count}};
  for_each_instruction_set(queue(), [&] {
    fill(queue(), 1, input);
    EXPECT_EQ(reduced(input, ReduceOp::sum), 16777218);
    // Equal terms round the same way at each step of a chain, so they show its length.
    fill(queue(), 0.1F, input);
    EXPECT_NEAR(reduced(input, ReduceOp::sum) / (double{0.1F} * count), 1, sum_bound(count));
  });
}

TEST_P(Reduce, GivesTheSameBitsOnEveryRun) {
  const Array input = guarded(reference::random_floats(1'234'567, 3));
  const float first = reduced(input, ReduceOp::sum);
  for (const int threads : {1, 2, 0, 0, 0}) {
    if (device().backend() == Backend::cpu) device().set_thread_limit(threads);
    EXPECT_EQ(reduced(input, ReduceOp::sum), first);
  }
}

TEST_P(Reduce, TakesAnyView) {
  const Floats values = reference::random_floats(37 * 53, 4);
  const Guarded padded{queue(), values, {37, 53}, {.offset = 1, .padding = 3}};
  expect_accurate(padded, values);
  expect_accurate(padded.array().transposed().flipped(0), values);
  expect_accurate(guarded(values).reshaped({37, 53}).transposed().flipped(1), values);
  expect_accurate(guarded({1, 9, 2, -9, 3}).sliced(0, 0, 5, 2), {1, 2, 3});
  expect_accurate(guarded({1, 2}).broadcast_to({3, 2}), {1, 2, 1, 2, 1, 2});
  expect_accurate(guarded({1, 2}).selected(0, 1), {2});
}

TEST_P(Reduce, MayWriteIntoItsInput) {
  for (const int count : {5, 500'000}) {
    const Array input = guarded(Floats(count, 1));
    const Array last = input.selected(0, count - 1);
    reduce(queue(), input, last);
    EXPECT_EQ(queue().download<float>(last)[0], count);
  }
}

TEST_P(Reduce, CanBeRecordedInAGraph) {
  const Array input{device(), Type::f32, {500'000}};
  const Array output{device(), Type::f32, {}};
  const Graph graph{device(), [&](const Queue& recorder) { reduce(recorder, input, output); }};
  for (const int value : {1, 2}) {
    fill(queue(), value, input);
    queue().replay(graph);
    EXPECT_EQ(queue().download<float>(output)[0], value * 500'000);
  }
}

TEST_P(Reduce, SumsNothingToZeroAndRefusesTheRest) {
  const Array empty{device(), Type::f32, {0}};
  const Array pair{device(), Type::f32, {2}};
  EXPECT_EQ(reduced(empty, ReduceOp::sum), 0);
  EXPECT_TRUE(refuses("empty", [&] { return reduced(empty, ReduceOp::min); }));
  EXPECT_TRUE(refuses("empty", [&] { return reduced(empty, ReduceOp::max); }));
  EXPECT_TRUE(refuses("not a ReduceOp", [&] { return reduced(pair, static_cast<ReduceOp>(99)); }));
  EXPECT_TRUE(refuses("one value", [&] { reduce(queue(), pair, pair); }));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "i32",
                     [&] { return reduced(Array{device(), Type::i32, {2}}, ReduceOp::sum); }));
}

TEST_P(Reduce, ReachesPastTwoToThe32Elements) {
  constexpr std::int64_t count = (std::int64_t{1} << 32) + 1;
  if (const auto reason = why_not_large(device(), count * sizeof(float))) GTEST_SKIP() << *reason;
  const Array input{device(), Type::f32, {count}};
  fill(queue(), 0, input);
  fill(queue(), 1, input.selected(0, 0));
  fill(queue(), 2, input.selected(0, count - 1));
  EXPECT_EQ(reduced(input, ReduceOp::sum), 3);
  EXPECT_EQ(reduced(input, ReduceOp::max), 2);
}

TROIKA_ON_EVERY_DEVICE(Reduce);

}  // namespace
}  // namespace troika::test
