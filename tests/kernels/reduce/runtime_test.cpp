// Reductions as users of the runtime: repeated runs, queues, graphs, workspace and refusals.
#include <deque>

#include "tests/kernels/reduce/fixture.hpp"
#include "tests/support/errors.hpp"

namespace troika::test::reduction {
namespace {

using enum ReduceOp;

class ReduceRuntime : public ReduceTest {};
TROIKA_ON_EVERY_DEVICE(ReduceRuntime);

TEST_P(ReduceRuntime, GivesTheSameBitsOnEveryRunAndThreadCountWhenLarge) {
  for (const Kind& kind :
       {Kind{Type::f32, sum}, {Type::f32, variance}, {Type::f32, norm}, {Type::f32, dot_product}}) {
    for (const Case& test :
         {Case{{1'234'567}}, {{30'011, 12}, 0}, {{3, 120'001}, 1}, {{601, 599}, {}, {.gaps = {1}}}}) {
      const Trial trial{queue(), kind, test};
      ASSERT_TRUE(trial.check());
      const Numbers first = trial.output().read();
      for (const int threads : {1, 2, 3, 0, 0}) {
        if (device().backend() == Backend::cpu) device().set_thread_limit(threads);
        trial.output().poison();
        trial.run(queue());
        EXPECT_EQ(trial.output().read(), first) << to_string(kind) << ", " << threads << " threads";
      }
    }
  }
}

TEST_P(ReduceRuntime, IsRecordedAndReplayedOnNewData) {
  for (const Op op : {Op{sum}, Op{variance}, Op{argmax}, dot_product}) {
    for (const Case& test : {Case{{5}}, {{70'001}}, {{2100, 5}, 0}, {{9, 40}, 1, {.gaps = {1, 1}}}}) {
      Trial trial{queue(), {Type::f32, op}, test};
      const Graph graph{device(), [&](const Queue& recorder) { trial.run(recorder); }};
      for (const int seed : {1, 3}) {
        trial.take_values(seed);
        trial.output().poison();
        queue().replay(graph);
        EXPECT_TRUE(trial.judge());
      }
    }
  }
}

// They must not share workspace, or a count of the blocks that have finished.
TEST_P(ReduceRuntime, TakesOneLaunchOnCuda) {
  if (device().backend() != Backend::cuda) GTEST_SKIP() << "only CUDA orders memory between blocks";
  for (const Op op : {Op{sum}, Op{variance}, Op{argmax}, dot_product}) {
    for (const Case& test :
         {Case{{300'001}}, {{9001, 20}, 0}, {{3, 70'001}, 1}, {{301, 599}, {}, {.gaps = {1}}}}) {
      const Trial trial{queue(), {Type::f32, op}, test};
      const Graph graph{device(), [&](const Queue& recorder) {
                          static_cast<void>(recorder.counters());  // One fill clears them.
                          trial.run(recorder);
                        }};
      EXPECT_EQ(graph.size(), 2U);
      EXPECT_TRUE(trial.check());
    }
  }
  std::vector<std::uint32_t> counters(1024, 1);
  queue().download(queue().counters(), counters);
  EXPECT_EQ(counters, std::vector<std::uint32_t>(1024, 0));
}

TEST_P(ReduceRuntime, RunsLargeReductionsOnTwoQueuesAtOnce) {
  const std::array queues{queue(), Queue{device()}};
  std::deque<Trial> trials;
  for (int i = 0; i < 6; ++i) {
    const Case test = i < 4 ? Case{{400'000 + i}} : Case{{30'000 + i, 8}, 0};
    trials.emplace_back(queues[i % 2], Kind{Type::f32, i / 2 == 1 ? argmax : sum}, test);
  }
  for (int round = 0; round < 10; ++round) {
    for (int i = 0; i < 6; ++i) {
      trials[i].output().poison();
      trials[i].run(queues[i % 2]);
    }
    for (const Trial& trial : trials) EXPECT_TRUE(trial.judge());
  }
}

TEST_P(ReduceRuntime, MayWriteIntoItsInput) {
  for (const int count : {5, 100'000}) {
    const Array input = queue().upload(std::vector<float>(count, 1));
    const Array last = input.selected(0, count - 1);
    reduce(queue(), input, last);
    EXPECT_EQ(queue().download<float>(last)[0], count);
  }
  for (const int axis : {0, 1}) {
    const Array input = queue().upload(std::vector<float>(70 * 70, 1), {70, 70});
    const Array across = input.selected(1 - axis, 69);
    reduce(queue(), input, across, {.axis = axis});
    EXPECT_EQ(queue().download<float>(across), std::vector<float>(70, 70));
  }
}

TEST_P(ReduceRuntime, ReadsALargeViewInPlace) {
  const std::size_t tiles_of_cores =
      device().info().kind == DeviceKind::cpu ? device().info().units << 20 : 0;
  for (const Kind& kind : {Kind{Type::f32, sum},
                           {Type::f32, variance},
                           {Type::f32, argmax},
                           {Type::f32, dot_product},
                           {Type::f16, sum},
                           {Type::u8, sum}}) {
    if (is_imitated_gpu() && kind.type != Type::f32) continue;
    const Array whole{device(), kind.type, {8192 / size_of(kind.type), 4100}};
    queue().fill(whole.buffer(), 0x3C);
    for (const Array& view :
         {whole, whole.sliced(1, 1, 4098).transposed(), whole.sliced(1, 0, 4100, 2).flipped(0)}) {
      for (const std::optional<int> axis : {std::optional<int>{}, {0}, {1}}) {
        const Array output{device(), kind.result_type(), reduce_shape(view.shape(), axis)};
        const auto call = [&] {
          kind.op ? reduce(queue(), view, output, {*kind.op, axis})
                  : dot(queue(), view, view, output, {axis});
        };
        EXPECT_LE(workspace_of(call), view.size_bytes() / 2 + tiles_of_cores)
            << to_string(kind) << ", strides " << to_string(view.strides()) << ", axis " << axis.value_or(-1);
      }
    }
  }
}

TEST_P(ReduceRuntime, RefusesWhatItCannotDo) {
  const auto array = [&](Type type, const Shape& shape) { return Array{device(), type, shape}; };
  const auto call = [&](const Array& input, const Array& output, const ReduceOptions& options = {}) {
    return [=, this] { reduce(queue(), input, output, options); };
  };
  const Array matrix = array(Type::f32, {2, 3});
  const Array one = array(Type::f32, {});
  const Array pair = array(Type::f32, {2});
  for (const ReduceOp op : {min, max, argmin, argmax}) {
    const Type type = reduce_type(Type::f32, op);
    EXPECT_TRUE(refuses("empty", call(array(Type::f32, {0}), array(type, {}), {op})));
    EXPECT_TRUE(refuses("empty", call(array(Type::f32, {2, 0}), array(type, {2}), {op, 1})));
    EXPECT_TRUE(throws(ErrorCode::unsupported, "needs real input", call(array(Type::c32, {2}), one, {op})));
  }
  EXPECT_TRUE(refuses("not a ReduceOp", call(pair, one, {static_cast<ReduceOp>(99)})));
  EXPECT_TRUE(refuses("use one of sum, min", [] { return parse_reduce_op("median"); }));
  EXPECT_TRUE(refuses("one value", call(pair, pair)));
  EXPECT_TRUE(refuses("axis 2 is out of range", call(matrix, pair, {.axis = 2})));
  EXPECT_TRUE(refuses("axis -3 is out of range", call(matrix, pair, {.axis = -3})));
  EXPECT_TRUE(refuses("output has shape (2,)", call(matrix, pair, {.axis = 0})));
  EXPECT_TRUE(refuses("output has shape (1, 2)", call(matrix, pair.reshaped({1, 2}), {.axis = 1})));
  EXPECT_TRUE(refuses("cannot be written", call(matrix, one.broadcast_to({2}), {.axis = 1})));
  EXPECT_TRUE(refuses("ddof is -1", call(pair, one, {.op = variance, .ddof = -1})));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "sum of i32 is i64", call(array(Type::i32, {2}), one)));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "argmax of f32 is i64", call(pair, one, {argmax})));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "sum of c32 is c32", call(array(Type::c32, {2}), one)));
  EXPECT_TRUE(refuses("b has shape (2,)", [&] { dot(queue(), matrix, pair, one); }));
  EXPECT_TRUE(refuses("b is f16", [&] { dot(queue(), pair, array(Type::f16, {2}), one); }));
  if (device().backend() != Backend::cpu) {
    EXPECT_TRUE(refuses("cpu:0", call(Array{open_device("cpu"), Type::f32, {2}}, one)));
  }
  if (!device().info().has_f64) {
    EXPECT_TRUE(throws(ErrorCode::unsupported, "needs f64",
                       call(array(Type::u8, {2}), array(Type::f64, {}), {mean})));
  }
}

}  // namespace
}  // namespace troika::test::reduction
