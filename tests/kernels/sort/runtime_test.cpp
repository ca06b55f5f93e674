// Sorts as users of the runtime: graphs, queues, overlaps, workspace and refusals.
#include <deque>
#include <numeric>

#include "tests/kernels/sort/fixture.hpp"
#include "tests/support/errors.hpp"

namespace troika::test::sorting {
namespace {

using enum Type;
using Words = std::vector<std::uint32_t>;

class SortRuntime : public SortTest {
 protected:
  [[nodiscard]] Array array(Type type, const Shape& shape) const { return {device(), type, shape}; }
};
TROIKA_ON_EVERY_DEVICE(SortRuntime);

TEST_P(SortRuntime, IsRecordedAndReplayedOnNewData) {
  for (const Case& test : {Case{{f32}, {5}},
                           {{u32}, {70'001}},
                           {{i32, u32}, {40'000}, {}, Draw::few, true},
                           {{.keys = f32, .indices = i64}, {9000, 2}, {.axis = 0}}}) {
    Trial trial{queue(), test};
    const Graph graph{device(), [&](const Queue& recorder) { trial.run(recorder); }};
    for (const int seed : {1, 2, 3}) {
      trial.draw(seed);
      queue().replay(graph);
      EXPECT_TRUE(trial.judge());
    }
  }
}

TEST_P(SortRuntime, TakesNoMoreLaunchesForMoreRows) {
  const auto commands = [&](const Shape& shape) {
    const Array keys = array(u32, shape);
    return Graph{device(), [&](const Queue& recorder) { sort(recorder, keys, keys); }}.size();
  };
  EXPECT_EQ(commands({10'000, 50}), 1U);
  EXPECT_LE(commands({1000, 1000}), 4U);
  EXPECT_LE(commands({40, 50'000}), 8U);
}

TEST_P(SortRuntime, RunsOnTwoQueuesAtOnceAndOnAnyNumberOfThreads) {
  const std::array queues{queue(), Queue{device()}};
  std::deque<Trial> trials;
  for (int i = 0; i < 2; ++i)
    trials.emplace_back(queues[i], Case{{u32, u32}, {100'000 + i}, {}, Draw::skewed});
  for (const int threads : {1, 3, 0}) {
    if (device().backend() == Backend::cpu) device().set_thread_limit(threads);
    for (Trial& trial : trials) trial.draw(threads);
    for (int i = 0; i < 2; ++i) trials[i].run(queues[i]);
    for (const Trial& trial : trials) EXPECT_TRUE(trial.judge());
  }
}

TEST_P(SortRuntime, IsRightWhenOutputsOverlapInputs) {
  for (const std::uint32_t count : {20, 20'000}) {
    Words rising(count);
    std::iota(rising.begin(), rising.end(), 0);
    const Words falling(rising.rbegin(), rising.rend());
    const auto read = [&](const Array& source) { return queue().download<std::uint32_t>(source); };

    const Array longer = array(u32, {count + 7});
    const Array front = longer.sliced(0, 0, count);
    const Array back = longer.sliced(0, 7, count + 7);
    for (const auto& [keys, output] : {std::pair{front, back}, {back, front}}) {
      queue().upload(falling, keys);
      sort(queue(), keys, output);
      EXPECT_TRUE(read(output) == rising);
      argsort(queue(), output, keys, {.descending = true});
      EXPECT_TRUE(read(keys) == falling);
    }

    const Array first = queue().upload(falling);
    const Array second = queue().upload(rising);
    sort_pairs(queue(), first, second, second, first);
    EXPECT_TRUE(read(second) == rising && read(first) == falling);
    sort_pairs(queue(), first, first, first, second);
    EXPECT_TRUE(read(first) == rising && read(second) == rising);
    sort(queue(), first, first.flipped(0));
    EXPECT_TRUE(read(first) == falling);
    argsort(queue(), second, second, {.descending = true});
    EXPECT_TRUE(read(second) == falling);

    Words records;
    Words expected;
    for (std::uint32_t i = 0; i < count; ++i) {
      records.insert(records.end(), {falling[i], i});
      expected.insert(expected.end(), {i, falling[i]});
    }
    const Array table = queue().upload(records, {count, 2});
    sort_pairs(queue(), table.selected(1, 0), table.selected(1, 1), table.selected(1, 0),
               table.selected(1, 1));
    EXPECT_TRUE(read(table) == expected);
  }
}

TEST_P(SortRuntime, TakesAboutTheDatasSizeInScratch) {
  for (const Shape& shape : {Shape{1 << 17}, {32, 4096 + 8}, {512, 256}}) {
    for (const int axis : {0, -1}) {
      if (axis == 0 && shape.rank() == 1) continue;
      const Array keys = array(f32, shape);
      const Array values = array(u8, shape);
      const Array indices = array(i64, shape);
      queue().fill(keys.buffer(), 1);
      queue().fill(values.buffer(), 1);
      // The pool rounds a request up by at most an eighth.
      const auto expect_within = [&](std::size_t data_bytes, const std::function<void()>& call) {
        EXPECT_LE(workspace_of(call), data_bytes + data_bytes / 4) << to_string(shape) << ", axis " << axis;
      };
      const SortOptions options{.axis = axis};
      expect_within(keys.size_bytes(), [&] { sort(queue(), keys, keys, options); });
      expect_within(keys.size_bytes() + values.size_bytes(),
                    [&] { sort_pairs(queue(), keys, values, keys, values, options); });
      expect_within(keys.size_bytes() + indices.size_bytes(),
                    [&] { argsort(queue(), keys, indices, options); });
    }
  }
}

TEST_P(SortRuntime, RefusesWhatItCannotDo) {
  const Array keys = array(f32, {2, 3});
  const Array other = array(f32, {2, 3});
  const Array row = array(f32, {3});
  const auto sorting = [&](const Array& input, const Array& output, int axis = -1) {
    return [=, this] { sort(queue(), input, output, {.axis = axis}); };
  };
  for (const Type type : {u8, i16, f16, c32}) {
    EXPECT_TRUE(
        throws(ErrorCode::unsupported, "must be u32, i32", sorting(array(type, {3}), array(type, {3}))));
  }
  EXPECT_TRUE(refuses("axis 2 is out of range", sorting(keys, keys, 2)));
  EXPECT_TRUE(refuses("axis -3 is out of range", sorting(keys, keys, -3)));
  EXPECT_TRUE(refuses("out of range for shape ()", sorting(array(f32, {}), array(f32, {}))));
  EXPECT_TRUE(refuses("output is i32", sorting(keys, array(i32, {2, 3}))));
  EXPECT_TRUE(refuses("output has shape (3,)", sorting(keys, row)));
  EXPECT_TRUE(refuses("cannot be written", sorting(keys, row.broadcast_to({2, 3}))));
  EXPECT_TRUE(refuses("values has shape (3,)", [&] { sort_pairs(queue(), keys, row, keys, row); }));
  EXPECT_TRUE(
      refuses("sorted_values is u8", [&] { sort_pairs(queue(), keys, other, keys, array(u8, {2, 3})); }));
  EXPECT_TRUE(refuses("may overlap", [&] { sort_pairs(queue(), keys, other, keys, keys); }));
  EXPECT_TRUE(refuses("may overlap", [&] { sort_pairs(queue(), keys, other, keys, keys.flipped(1)); }));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "indices are f32", [&] { argsort(queue(), keys, other); }));
  const Array endless = row.sliced(0, 0, 1).broadcast_to({(std::int64_t{1} << 31) + 1});
  EXPECT_TRUE(refuses("cannot number 2147483649 keys", [&] { argsort(queue(), endless, array(i32, {1})); }));
  if (device().backend() != Backend::cpu) {
    EXPECT_TRUE(refuses("cpu:0", sorting(Array{open_device("cpu"), f32, {3}}, row)));
  }
}

}  // namespace
}  // namespace troika::test::sorting
