#include "reference/scan.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/large.hpp"
#include "tests/support/placed.hpp"
#include "tests/support/trials.hpp"
#include "troika/copy.hpp"

namespace troika::test {
namespace {

using enum Type;

struct Kind {
  Type input;
  Type output = input;
};

struct Case {
  Shape shape;
  ScanOptions options{};
  Arrangement input{};
  /// Without one, the scan is in place, if the types allow.
  std::optional<Arrangement> output = Arrangement{};
};

/// One scan of seeded values. Floats must be near the true sums, and have the very bits of the stated order.
class Trial {
 public:
  Trial(const Queue& queue, const Kind& kind, const Case& test)
      : queue_{queue},
        options_{test.options},
        input_{queue, kind.input, test.shape, test.input},
        output_{test.output || kind.input != kind.output
                    ? Placed{queue, kind.output, test.shape, test.output.value_or(Arrangement{})}
                    : input_} {
    take_values(1);
  }

  void take_values(std::uint64_t seed) {
    const Type type = input_.array().type();
    const auto low = static_cast<double>(is_integer(type) ? reference::lowest_of(type) : -0.75);
    const auto high = static_cast<double>(is_integer(type) ? reference::highest_of(type) : 1);
    take(reference::random_numbers(type, input_.array().size(), seed, low, high));
  }

  void take(const Numbers& values) {
    const Type type = output_.array().type();
    const Shape& shape = input_.array().shape();
    values_ = input_.write(values);
    sums_ = reference::scan(type, shape, values_, options_);
    if (!is_integer(type)) in_order_ = reference::scan_in_order(type, shape, values_, options_);
  }

  void reset() const {
    output_.poison();
    input_.write(values_);
  }

  void run(const Queue& queue) const { scan(queue, input_, output_, options_); }

  [[nodiscard]] testing::AssertionResult judge() const {
    const Array& output = output_.array();
    const std::int64_t length = options_.axis ? output.shape()[*options_.axis] : output.size();
    std::string faults = faults_of(
        output_, sums_, {output.type(), output.type(), reference::scan_error_bound(output.type(), length)});
    if (faults.empty() && !in_order_.empty()) {
      const auto is_same = [](long double a, long double b) {
        return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
      };
      const Numbers results = output_.read();
      const auto first = std::ranges::mismatch(results, in_order_, is_same).in1;
      if (first != results.end()) {
        return describe() << "element " << first - results.begin() << " was added in another order";
      }
    }
    return faults.empty() ? testing::AssertionSuccess() : describe() << faults;
  }

  [[nodiscard]] testing::AssertionResult check() const {
    reset();
    run(queue_);
    return judge();
  }

 private:
  [[nodiscard]] testing::AssertionResult describe() const {
    return testing::AssertionFailure() << (options_.exclusive ? "exclusive" : "inclusive") << ", axis "
                                       << testing::PrintToString(options_.axis) << ", of "
                                       << to_string(input_) << " into " << to_string(output_) << ": ";
  }

  Queue queue_;
  ScanOptions options_;
  Placed input_;
  Placed output_;
  Numbers values_;
  std::vector<reference::Sum> sums_;
  Numbers in_order_;
};

class Scan : public DeviceTest {
 protected:
  /// Of `kinds`, those that the device has. An imitated GPU compiles only f32 and 64-bit integers.
  [[nodiscard]] std::vector<Kind> available(std::vector<Kind> kinds) const {
    std::erase_if(kinds, [&](const Kind& kind) {
      if (is_imitated_gpu()) return kind.output != f32 && kind.output != i64 && kind.output != u64;
      return kind.input == f64 && !device().info().has_f64;
    });
    return kinds;
  }

  void expect_right(const std::vector<Kind>& kinds, const std::vector<Case>& cases) const {
    for (const Kind& kind : available(kinds)) expect_trials_pass<Trial>(queue(), kind, cases, 3);
  }

  template <typename Out, typename In>
  [[nodiscard]] std::vector<Out> sums_of(const std::vector<In>& values,
                                         const ScanOptions& options = {}) const {
    const Array output{device(), type_of<Out>, {values.size()}};
    scan(queue(), queue().upload(values), output, options);
    return queue().download<Out>(output);
  }
};
TROIKA_ON_EVERY_DEVICE(Scan);

const std::vector<Kind> each_arithmetic{{f32}, {f64}, {i32}, {i32, i64}};

TEST(ScanOrder, IsAsStated) {
  // Beside 2^24 a single 1 is lost, but not a pair that was added first.
  const Numbers values{0x1p24, 1, 1, 1, 1, 1, 1};
  EXPECT_EQ(reference::scan_in_order(f32, {7}, values, {}),
            (Numbers{0x1p24, 0x1p24, 0x1p24, 0x1p24 + 2, 0x1p24 + 4, 0x1p24 + 4, 0x1p24 + 4}));
  EXPECT_EQ(reference::scan_in_order(f64, {2, 3}, Numbers{1, 2, 3, 4, 5, 6}, {true, 1}),
            (Numbers{0, 1, 3, 0, 4, 9}));
}

TEST_P(Scan, WidensIntegersUnlessAskedToWrap) {
  const std::vector<std::int32_t> values{2147483647, 1, -5};
  EXPECT_EQ(sums_of<std::int64_t>(values), (std::vector<std::int64_t>{2147483647, 2147483648, 2147483643}));
  EXPECT_EQ(sums_of<std::uint64_t>(std::vector<std::uint8_t>(300, 1)).back(), 300U);
  if (is_imitated_gpu()) return;
  EXPECT_EQ(sums_of<std::int32_t>(values), (std::vector<std::int32_t>{2147483647, INT32_MIN, 2147483643}));
  EXPECT_EQ(sums_of<std::uint8_t>(std::vector<std::uint8_t>(300, 1)).back(), 44);
}

TEST_P(Scan, IsExclusiveInPlace) {
  const Array few = queue().upload(std::vector<std::int64_t>{5, 7, 2});
  scan(queue(), few, few, {.exclusive = true});
  EXPECT_EQ(queue().download<std::int64_t>(few), (std::vector<std::int64_t>{0, 5, 12}));
  for (const int count : {2049, 4097, 8193, 65'537}) {
    std::vector<std::int64_t> values(count, 1);
    const Array ones = queue().upload(values);
    scan(queue(), ones, ones, {.exclusive = true});
    std::iota(values.begin(), values.end(), 0);
    EXPECT_EQ(queue().download<std::int64_t>(ones), values);
  }
}

TEST_P(Scan, TakesEveryIntegerType) {
  std::vector<Kind> kinds;
  for (const Type type : {u8, i8, u16, i16, u32, i32, u64, i64}) {
    kinds.push_back({type});
    if (scan_type(type) != type) kinds.push_back({type, scan_type(type)});
  }
  expect_right(kinds,
               {{{8300}}, {{300}, {true}, {.offset = 1}, {}}, {{40, 7}, {false, 1}}, {{19, 36}, {true, 0}}});
}

TEST_P(Scan, TakesLengthsAroundEveryPowerOfTwo) {
  std::vector<Case> cases{{{}}, {{0}}, {{3, 0}, {true, 0}}, {{3, 0}, {false, 1}}};
  for (int power = 2; power <= 1 << 13; power *= 2) {
    for (const int length : {power - 1, power, power + 1})
      cases.push_back({{length}, {cases.size() % 2 == 0}});
  }
  expect_right(each_arithmetic, cases);
}

TEST_P(Scan, TakesRowsAndColumnsOfAnyShape) {
  std::vector<Case> cases;
  for (const Shape& shape : {Shape{700, 3, 1},
                             {300, 16, 1},
                             {70, 100, 1},
                             {2, 8196, 1},
                             {2, 4099, 1},
                             {1, 2, 4500},
                             {1, 9, 1100},
                             {200, 4, 3},
                             {3, 20, 40},
                             {1, 600, 12},
                             {2, 1100, 5},
                             {1, 1030, 20},
                             {1, 4200, 2},
                             {50, 1, 3}}) {
    cases.push_back({shape, {cases.size() % 3 == 0, -2}});
  }
  expect_right(each_arithmetic, cases);
}

TEST_P(Scan, TakesRandomViews) {
  std::mt19937 random{8};
  const auto below = [&](unsigned end) { return static_cast<int>(random() % end); };
  std::vector<Case> cases;
  while (cases.size() < 60) {
    std::vector<std::int64_t> extents(1 + below(4));
    for (std::int64_t& extent : extents) extent = 1 + below(1U << below(9));
    Case test{Shape{extents}, {below(2) == 0}};
    if (test.shape.size() > 5000) continue;
    const int rank = test.shape.rank();
    const auto arrangement = [&] {
      Arrangement made{.offset = below(5), .rotation = below(rank)};
      if (below(3) == 0) made.gaps[below(rank)] = 1 + below(3);
      if (below(3) == 0) made.flipped = below(1U << rank);
      return made;
    };
    if (below(4) != 0) test.options.axis = below(2 * rank) - rank;
    test.input = arrangement();
    test.output = below(3) == 0 ? std::nullopt : std::optional{arrangement()};
    if (test.output && below(5) == 0) test.input.broadcast = below(1U << rank);
    cases.push_back(test);
  }
  expect_right({{f32}, {i16, i64}}, cases);
}

// These are shared out among cores, and have more than 32 tiles in a line.
TEST_P(Scan, JoinsTheChunksOfLongLines) {
  expect_right({{f32}}, {{{270'337}}, {{140'001}, {true}, {.offset = 1}, {}}, {{1, 9001, 17}, {false, 1}}});
  expect_right({{f64}, {i32, i64}}, {{{70'001}, {true}}});
}

TEST_P(Scan, JoinsTheChunksOfLargeArrays) {
  const std::vector<Case> cases{{{3, 300'004}, {false, 1}},
                                {{3, 270'001}, {true, 1}, {}, {}},
                                {{2100, 260}, {true, 0}},
                                {{200'003, 3}, {false, 0}, {}, {}},
                                {{100'000, 7}, {false, 1}}};
  if (!is_real_gpu()) return expect_right({{f32}}, {cases[0], cases[2]});
  expect_right(each_arithmetic, cases);
}

// More than 1024 tiles, and enough that a CPU's stores pass its caches by.
TEST_P(Scan, KeepsTheOrderAlongALargeLine) {
  if (!is_real_gpu()) {
    const Trial trial{queue(), {f32}, {{(1 << 21) + 77}}};
    EXPECT_TRUE(trial.check());
    return;
  }
  expect_right({{f32}}, {{{9'000'001}}});
  expect_right({{f64}}, {{{4'500'001}, {true}, {}, {}}});
}

TEST_P(Scan, DoesNotStallOnALargeCountOfOnes) {
  const std::int64_t count = (1 << 24) + 1024;
  const Array ones{device(), f32, {count}};
  fill(queue(), 1, ones);
  scan(queue(), ones, ones);
  EXPECT_EQ(queue().download<float>(ones.sliced(0, count - 3, count, 2)),
            (std::vector<float>{count - 2, count}));
}

// A CPU streams these past its caches, but only where whole vectors are aligned.
TEST_P(Scan, CountsDownLargeColumns) {
  for (const int columns : {1024, 1028}) {
    const Array ones{device(), f32, {2100, columns}};
    const Array counts{device(), f32, ones.shape()};
    fill(queue(), 1, ones);
    scan(queue(), ones, counts, {.exclusive = true, .axis = 0});
    int index = 0;
    const auto is_row_number = [&](float count) { return static_cast<int>(count) == index++ / columns; };
    EXPECT_TRUE(std::ranges::all_of(queue().download<float>(counts), is_row_number));
  }
}

TEST_P(Scan, CountsPast32BitsWhenLarge) {
  const std::int64_t count = (std::int64_t{1} << 32) + 1;
  if (const auto reason = why_not_large(device(), count)) GTEST_SKIP() << *reason;
  const Array bytes{device(), u8, {count}};
  queue().fill(bytes.buffer(), 0);
  queue().fill(bytes.buffer(), 1, 0, 1);
  queue().fill(bytes.buffer(), 1, count - 1, 1);
  if (!why_not_large(device(), 8 * count)) {
    const Array wide{device(), u64, {count}};
    scan(queue(), bytes, wide);
    EXPECT_EQ(queue().download<std::uint64_t>(wide.sliced(0, count - 2, count)),
              (std::vector<std::uint64_t>{1, 2}));
  }
  scan(queue(), bytes, bytes);
  EXPECT_EQ(queue().download<std::uint8_t>(bytes.sliced(0, count - 2, count)),
            (std::vector<std::uint8_t>{1, 2}));
}

TEST_P(Scan, CarriesSpecialValuesForwardOnly) {
  constexpr long double infinity = std::numeric_limits<long double>::infinity();
  for (const Case& test : {Case{{9000}}, {{9000}, {true}}, {{1000, 9}, {false, 0}}, {{1800, 5}, {true, 1}}}) {
    Trial trial{queue(), {f32}, test};
    Numbers values(9000, -0.0L);
    std::fill(values.begin() + 8400, values.end(), 1.5);
    values[8501] = infinity;
    values[8600] = -infinity;
    values[8702] = std::numeric_limits<long double>::quiet_NaN();
    trial.take(values);
    for_each_instruction_set(queue(), [&] { EXPECT_TRUE(trial.check()); });
  }
}

TEST_P(Scan, WritesAVectorOrIntoItsInput) {
  const Array matrix = queue().upload(std::vector<float>{1, 2, 3, 4, 5, 6}, {2, 3});
  const Array vector{device(), f32, {6}};
  scan(queue(), matrix.transposed(), vector);
  EXPECT_EQ(queue().download<float>(vector), (std::vector<float>{1, 5, 7, 12, 15, 21}));
  scan(queue(), matrix.flipped(1), matrix, {.axis = 1});
  EXPECT_EQ(queue().download<float>(matrix), (std::vector<float>{3, 5, 6, 6, 11, 15}));

  std::vector<float> values(20'001, 1);
  const Array ones = queue().upload(values);
  scan(queue(), ones.sliced(0, 0, 20'000), ones.sliced(0, 1, 20'001), {.exclusive = true});
  std::iota(values.begin() + 1, values.end(), 0);
  EXPECT_EQ(queue().download<float>(ones), values);

  const Array wide = queue().upload(std::vector<std::int64_t>(3000, 0x0101010101010101));
  scan(queue(), Array{wide.buffer(), i8, {3000}}, wide);
  EXPECT_EQ(queue().download<std::int64_t>(wide).back(), 3000);
}

TEST_P(Scan, NeedsLittleWorkspaceForDenseArrays) {
  const Array input{device(), f32, {600, 700}};
  const Array output{device(), f32, input.shape()};
  queue().fill(input.buffer(), 0);
  const std::size_t little = input.size_bytes() / 16;
  EXPECT_LE(workspace_of([&] { scan(queue(), input, input); }), little);
  for (const int axis : {0, 1}) {
    EXPECT_LE(workspace_of([&] { scan(queue(), input.transposed(), output.transposed(), {.axis = axis}); }),
              little);
  }
}

TEST_P(Scan, IsReplayedOnNewDataWithAnyThreadCount) {
  for (const Case& test : {Case{{140'000}}, {{1100, 9}, {true, 0}, {.gaps = {1}}, {}}}) {
    Trial trial{queue(), {f32}, test};
    const Graph graph{device(), [&](const Queue& recorder) { trial.run(recorder); }};
    for (const int threads : {1, 3, 0}) {
      if (device().backend() == Backend::cpu) device().set_thread_limit(threads);
      trial.take_values(2 + threads);
      trial.reset();
      queue().replay(graph);
      EXPECT_TRUE(trial.judge());
    }
  }
}

TEST_P(Scan, RunsLargeScansOnTwoQueuesAtOnce) {
  const std::int64_t count = is_real_gpu() ? 40'000'000 : 200'000;
  const std::array queues{queue(), Queue{device()}};
  const Array input{device(), i64, {2, count}};
  const Array output{device(), i64, {2, count}};
  for (int round = 1; round <= 3; ++round) {
    for (int i = 0; i < 2; ++i) fill(queues[i], round + i, input.selected(0, i));
    for (int i = 0; i < 2; ++i) scan(queues[i], input.selected(0, i), output.selected(0, i));
  }
  for (int i = 0; i < 2; ++i) {
    const auto sums = queues[i].download<std::int64_t>(output.selected(0, i));
    std::int64_t expected = 0;
    EXPECT_TRUE(std::ranges::all_of(sums, [&](std::int64_t sum) { return sum == (expected += 3 + i); }));
  }
}

TEST_P(Scan, RefusesWhatItCannotDo) {
  const auto array = [&](Type type, const Shape& shape) { return Array{device(), type, shape}; };
  const auto call = [&](const Array& input, const Array& output, std::optional<int> axis = {}) {
    return [=, this] { scan(queue(), input, output, {.axis = axis}); };
  };
  const auto lacks = [](std::string_view words, const auto& attempt) {
    return throws(ErrorCode::unsupported, words, attempt);
  };
  const Array matrix = array(f32, {2, 3});
  EXPECT_TRUE(refuses("axis 2 is out of range", call(matrix, matrix, 2)));
  EXPECT_TRUE(refuses("axis -3 is out of range", call(matrix, matrix, -3)));
  EXPECT_TRUE(refuses("output has shape (3, 2)", call(matrix, matrix.transposed())));
  EXPECT_TRUE(refuses("output has shape (6,)", call(matrix, array(f32, {6}), 0)));
  EXPECT_TRUE(refuses("cannot be written", call(matrix, array(f32, {3}).broadcast_to({2, 3}))));
  EXPECT_TRUE(lacks("sums of f32 are f32", call(matrix, array(f64, {2, 3}))));
  EXPECT_TRUE(lacks("sums of u8 are u64, or u8", call(array(u8, {2}), array(i64, {2}))));
  for (const Type type : {f16, bf16, c32, c64}) {
    EXPECT_TRUE(lacks("only integers, f32 and f64", call(array(type, {2}), array(type, {2}))));
  }
  if (device().backend() != Backend::cpu) {
    const Array elsewhere{open_device("cpu"), f32, {2, 3}};
    EXPECT_TRUE(refuses("input is on another device", call(elsewhere, matrix)));
    EXPECT_TRUE(refuses("output is on another device", call(matrix, elsewhere)));
  }
  if (!device().info().has_f64) {
    EXPECT_TRUE(lacks("needs f64", call(array(f64, {2}), array(f64, {2}))));
  }
}

}  // namespace
}  // namespace troika::test
